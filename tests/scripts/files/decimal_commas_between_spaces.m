1;
function show(reader, text)
  f = fopen('t.txt', 'w'); fputs(f, text); fclose(f);
  try, disp(mat2str(reader('t.txt'))); catch failure, disp(failure.message); end
  delete('t.txt');
end
% The commas could be decimal marks or separators, so every reader says so.
for reader = {@load, @readmatrix, @importdata, @dlmread, @csvread}
  show(reader{1}, "1,5 2,5\n");
end
show(@readmatrix, "t x\n1 2,5\n2 3,5\n");
show(@readmatrix, "1,5 2,5\n3 4\n5 6\n");
% Spaces in an ordinary comma-separated file are not mistaken for that.
show(@readmatrix, "1,5 ,2\n3,4, 6\n");
show(@readmatrix, "Room 1,5\nRoom 2,7\n");
show(@readmatrix, "1,5\t2,5\n");
