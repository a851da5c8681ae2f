1;
function show(reader, text)
  f = fopen('t.txt', 'w'); fputs(f, text); fclose(f);
  try, disp(mat2str(reader('t.txt'))); catch failure, disp(failure.message); end
end
for text = {"1,2\r3,4\r", "sep=;\n1;2,5\n3;4\n", "Run 3 of 9\nx,y\n1,2\n3,4\n", "1,2;\n3,4;\n", "1\t\t2\n3\t4\n", ...
            "\"1,234.5\",2\n3,4\n", "1,5\t2\n3\t4,25\n", ",1,2\n,3,4\n,,\n", "1，2\n3，4\n", "1D2 (5)\n−1 NA\n", ...
            "1 2\n3\n5 6\n", "1,,3\n4,5,6\n", "1,2\n3,x\n", "1O,2,3\n4,5,6\n", "1,5 2,5\n3,5 4,5\n", "1,234\t5\n6\t7\n"}
  show(@load, text{1});
end
for text = {"a,b\n1,\n,4\n", "name,x\nann,1\nbob,#N/A\n", "1,2\n3\n5,6\n", "n,w\n1,12 kg\n2,13 kg\n"}
  show(@readmatrix, text{1});
end
show(@(file) readmatrix(file, 'Range', 'B2:C3'), "1,2,3\n4,5,6\n7,8,9\n0,0,0\n");
show(@csvread, "1;2\n3;4\n");
% A column that has a name is a column, even with nothing in it.
show(@readmatrix, "a,b,c\n1,2,\n3,4,\n");
show(@load, "a,b,c\n1,,2\n3,,4\n");
show(@readmatrix, "a,b,\n1,2,\n3,4,\n");
