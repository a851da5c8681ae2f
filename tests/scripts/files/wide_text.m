% MAT files count characters, so the width in the file is 3 for each of these.
for text = {'abc', 'a考试', 'a😀b'}
  x = text{1};
  save -v6 t.mat x
  f = fopen('t.mat'); fseek(f, 164); width = fread(f, 1, 'int32'); fclose(f);
  printf('%d %s\n', width, load('t.mat').x);
end
for format = {'-v6', '-v7'}
  x = {['ab'; 'cd'], ['a'; 'b'; 'c'], ['考'; '试']};
  save(format{1}, 't.mat', 'x');
  disp(isequal(load('t.mat').x, x))
end
