% Maps and handles go into any format but version 4, and a refused save leaves the old file.
m = containers.Map({'a', 'b'}, {1, 'two'}); k = 2; c = {@(x) k * x};
for format = {'-text', '-binary', '-v7'}
  save(format{1}, 'things.mat', 'm', 'c');
  s = load('things.mat');
  printf('%s %s %g\n', class(s.m), s.m('b'), s.c{1}(4));
end
try, save -v4 things.mat c; catch failure, disp(failure.message); end
try, save -ascii things.mat m; catch failure, disp(failure.message); end
save things.mat misspelt
disp(fieldnames(load('things.mat')){1})
save -text -append things.mat k; disp(load('things.mat').k)
