% Times drawing three large figures and printing each to PNG, under either interpreter. Prints the best of three.
%
%   mini-octave scripts/benchmarks/figures.m
%   octave-cli -q scripts/benchmarks/figures.m
t = linspace(0, 100, 1e6);
[x, y] = meshgrid(linspace(-3, 3, 1000));
rand('state', 1);
signal = sin(t) + rand(size(t)) / 4;
heights = peaks(200);
pixels = sin(x .* y) + rand(size(x)) / 4;
cases = {'A line of a million points', @() plot(t, signal)
         'A 200 x 200 surface', @() surf(heights)
         'A 1000 x 1000 image', @() imagesc(pixels)};
file = [tempname() '.png'];
for k = 1:rows(cases)
  best = Inf;
  for attempt = 1:3
    handle = figure('Visible', 'off');
    tic;
    cases{k, 2}();
    print(handle, '-dpng', '-r150', file);
    best = min(best, toc);
    close(handle);
    assert(dir(file).bytes > 1000, 'print wrote no picture');
    delete(file);
  end
  fprintf('%-28s %.3f s\n', cases{k, 1}, best);
end
