for unit = [1e-30 1e-9 1e-3 1e9 1e30]
  holds (at ('decay', unit), integral (@(t) exp (-t / unit), 0, Inf) / unit, 1, 1e-6);
  holds (at ('bell', unit), integral (@(t) exp (-(t / unit) .^ 2), -Inf, Inf) / unit, sqrt (pi), ...
         1e-6);
  holds (at ('narrow range', unit), quadgk (@(t) sin (t / unit) .^ 2, 0, 40 * pi * unit) / unit, ...
         20 * pi, 1e-6);
  holds (at ('tiny values', unit), quad (@(t) unit / (1e-4 + (t - 0.3) ^ 2), 0, 1) / unit, ...
         100 * (atan (70) + atan (30)), 1e-6);
  holds (at ('integral2', unit), ...
         integral2 (@(x, y) unit * sin (30 * x) .^ 2 .* cos (9 * y) .^ 2, 0, pi, 0, pi) / unit, ...
         pi ^ 2 / 4, 1e-5);
end
holds ('thin corner', integral2 (@(x, y) x .* exp (-y / 1e-12), 0, 1, 0, Inf) / 1e-12, 0.5, 1e-5);
for start = [2020 739000 1.7e9]
  holds (at ('far peak', start), integral (@(t) normpdf (t, start, start / 300), -Inf, Inf), 1, ...
         1e-6);
  holds (at ('tail', start), integral (@(t) exp (start - t), start, Inf), 1, 1e-5);
  holds (at ('head', start), integral (@(t) exp (t - start), -Inf, start), 1, 1e-5);
end

% Each row has the units of the two states and of time, and the time of the start.
slope = @(z) [z(2); -z(1) - z(2) - z(1) ^ 3];
[~, z] = ode45 (@(t, z) slope (z), [0 2], [1; 0], odeset ('RelTol', 1e-8)); last = z(end, :)';
for c = [1e-30 1e-30 1 0; 1e30 1e30 1 0; 1e-15 1e9 1 0; 1 1 1e-15 0; 1 1 1e17 0; 1 1 1 1.7e9]'
  unit = c(1:2); span = c(4) + [0 2] * c(3); f = @(t, y) unit .* slope (y ./ unit) / c(3);
  options = odeset ('RelTol', 1e-4, 'AbsTol', 1e-6 * unit); y0 = unit .* [1; 0];
  for solver = {@ode45, @ode23, @ode23s, @ode15s}
    [t, y] = solver{1} (f, span, y0, options);
    holds (at (func2str (solver{1}), c), y(end, :)' ./ unit, last, 3e-3);
    [t, y] = solver{1} (@(t, y) slope (y ./ unit), span, y0, ...
           odeset (options, 'Mass', diag (c(3) ./ unit)));
    holds (at ([func2str(solver{1}), ' with a mass'], c), y(end, :)' ./ unit, last, 3e-3);
  end
  [t, y] = ode15i (@(t, y, yp) yp - f (t, y), span, y0, f (0, y0), options);
  holds (at ('ode15i', c), y(end, :)' ./ unit, last, 3e-3);
  lsode_options ('absolute tolerance', 1e-8 * unit);
  y = lsode (@(y, t) f (t, y), y0, span); holds (at ('lsode', c), y(end, :)' ./ unit, last, 3e-3);
end
[t, y] = ode45 (@(t, y) [y(2); -y(1)], [0 50], [1e-12; 0]);
holds ('default tolerance for a tiny state', y(end, 1) / 1e-12, cos (50), 0.05);

for n = [59 101 257 401 1010 4001]
  x = rand (n, 1); holds (at ('fft', n), ifft (fft (x)), x, 12 * eps);
end
