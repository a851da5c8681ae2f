% No row of data is taken for a comment or a header.
1;
function show(reader, text, varargin)
  f = fopen('t.csv', 'w'); fputs(f, text); fclose(f);
  try, disp(mat2str(reader('t.csv', varargin{:}))); catch failure, disp(failure.message); end
end
function data = imported(file, varargin)
  data = importdata(file, varargin{:}).data;
end
disp('labels that start with a comment mark');
labelled = "name,a,b\n# of rooms,3,4\nx,1,2\n# checked on May 5, 2024\n% fat,5,6\nRoom #7,7,8\n";
show(@readmatrix, labelled); show(@imported, labelled); show(@csvread, labelled, 1, 1);
show(@readmatrix, "id,a\n#1,3\n#2,4\n");
show(@readmatrix, "Body % fat,1,2\nmass,3,4\n");
show(@readmatrix, "x 1 2\n%fat 3 4\n% a note\ny 5 6\n");
show(@readmatrix, "# rate,100\nid,a\n% of all,5\n1,2\n");
disp('comments');
show(@readmatrix, "# made on May 5, 2024\n1,2\n#3,4\n5,6 % checked\n");
show(@load, "1,2\n# of rooms,3\n5,6\n");
disp('first rows with missing values');
show(@readmatrix, "t,a,b\n1,N/A,N/A\n2,3,4\n3,6,7\n");
show(@readmatrix, "t,a,b\nN/A,N/A,N/A\n2,3,4\n");
show(@readmatrix, "who,a,b\nann,,\nbob,-,-\ncy,3,4\n");
show(@readmatrix, "t,a,b\n1,off,off\n2,3,4\n3,6,7\n");
show(@imported, "t,a\nnone yet,unknown\n2,3\n", ',', 1);
show(@readmatrix, "who,a,b\n,years,\nann,3,4\n");
disp('ranges count rows of empty cells');
gapped = "a,b\n1,2\n,\n3,4\n5,6\n,\n";
show(@readmatrix, gapped); show(@readmatrix, gapped, 'Range', 'A2:B4');
show(@csvread, gapped, 1, 0); show(@dlmread, gapped, ',', [1 0 3 1]);
disp('quotes, brackets and colons');
show(@readmatrix, "who,a\n\"two\nlines\",1\nbob,2\n");
show(@readmatrix, " (1.0+2.0j)  (-3.0-4.0j)\n");
show(@dlmread, "1:2\n3:4\n");
disp('textscan reads quoted numbers, and says where it stops');
disp(mat2str(cell2mat(textscan('"1","","3"', '%f%f%f', 'Delimiter', ','))));
textscan("1,2\n3;4\n", '%f%f', 'Delimiter', ','); disp(lastwarn());
