% Files in each format as the first release wrote them. They must open for ever.
for file = {'text.txt', 'binary.bin', 'v6.mat', 'v7.mat'}
  s = load(['first_release_' file{1}]);
  printf('%s %s %s %s %g %s\n', mat2str(s.x), s.t, class(s.c{1}), s.r(2).k, s.f(2), s.m('key'));
end
disp(load('first_release_v4.mat').x); disp(load('first_release_ascii.txt'))
