% Writes a value of each type in each format, and reads it back.
v.matrix = [1.5 NaN; -Inf pi]; v.single = single([1 2.1]); v.complex = [1+2i 3]; v.text = 'héllo'; v.rows = ['ab'; 'cd'];
v.mask = [true false]; v.small = int8([-128 127]); v.large = intmax('uint64') - 1; v.cube = reshape(1:8, 2, 2, 2);
v.empty = zeros(0, 3); v.cell = {1, 'a'; {}, {2}}; v.records = struct('k', {1, 'two'}); v.range = 1:2:7; v.eye = eye(2);
for format = {'-text', '-binary', '-v6', '-v7'}
  save(format{1}, 'all.dat', '-struct', 'v');
  w = load('all.dat');
  same_class = cellfun(@(name) strcmp(class(v.(name)), class(w.(name))), fieldnames(v));
  printf('%s %d %d\n', format{1}, isequaln(v, w), all(same_class));
end
gain = 3; f = @(x) gain * x; g = @sin; global counter; counter = 5;
for format = {'-text', '-binary'}
  save(format{1}, 'more.dat', 'f', 'g', 'counter'); clear f g; clear -global counter
  load more.dat
  printf('%g %g %d\n', f(2), g(0), isglobal('counter'));
end
