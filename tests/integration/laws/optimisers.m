bowl = @(z) (z(1) - 1) ^ 2 + 3 * (z(2) - 2) ^ 2 + (z(1) - 1) * (z(2) - 2) + (z(1) - 1) ^ 4;
system = @(z) [z(1) ^ 2 + z(2) - 3; exp(z(1) - 1) + z(2) ^ 3 - 9];
circle = @(z) deal (sumsq (z) - 5, []);
s = (0:0.25:4)'; peak = @(z) z(1) * exp (-(s - z(2)) .^ 2); data = peak ([1; 2]);
quiet = optimset ('Display', 'off'); best = [1; 2; 1];

% Each row has the units of the two variables, their origins, and the unit of the function.
cases = [1e-30 1e-30 0 0 1; 1e-9 1e-9 0 0 1e-19; 1e-12 1e6 0 0 1; 1 1e-9 0 0 1e9; 1e9 1e9 0 0 1e-30;
         1e30 1 0 0 1e30; 1 1 0 0 1e-12; 1 1 0 0 1e20; 1 1 0 2020 1; 1 1 0 739000 1;
         1e3 60 0 1.7e9 1];
for c = cases'
  unit = c(1:2); origin = c(3:4); gain = c(5);
  Z = @(x) (x - origin) ./ unit; X = @(z) origin + unit .* z;
  found = @(name, x, flag) holds (at (name, c), [Z(x); flag > 0], best, 2e-3);
  f = @(x) gain * bowl (Z (x)); x0 = X ([1.5; 2.4]);
  [x, ~, flag] = fminunc (f, x0); found ('fminunc', x, flag);
  [x, ~, flag] = fminsearch (f, x0, quiet); holds (at ('fminsearch', c), [Z(x); flag], best, 0.05);
  [x, ~, flag] = fmincon (f, x0, [], [], [], [], X ([0; 0]), X ([5; 5]));
  found ('fmincon', x, flag);
  [x, ~, flag] = fmincon (@(x) -gain * [1 2] * Z (x), x0, [], [], [], [], [], [], ...
         @(x) circle (Z (x)));
  found ('fmincon on a circle', x, flag);
  [x, ~, info] = sqp (x0, f, @(x) gain * (sum (Z (x)) - 3));
  found ('sqp', x, any (info == [101 104]));
  [x, ~, flag] = fsolve (@(x) gain * system (Z (x)), x0); found ('fsolve', x, flag);
  [x, ~, flag] = fsolve (@(x) [gain; 1] .* system (Z (x)), x0);
  found ('fsolve in mixed units', x, flag);
  [x, ~, ~, flag] = lsqnonlin (@(x) gain * (peak (Z (x)) - data), x0); found ('lsqnonlin', x, flag);
  found ('nlinfit', nlinfit (s, gain * data, @(x, s) gain * peak (Z (x)), x0), 1);
  z = @(x) (x - origin(2)) / unit(2); ends = origin(2) + unit(2) * [0.5 5];
  holds (at ('fminbnd', c), z (fminbnd (@(x) gain * cosh (z (x) - 2), ends(1), ends(2))), 2, 1e-3);
  holds (at ('fzero', c), z (fzero (@(x) gain * (z (x) ^ 3 - 8), ends)), 2, 1e-7);
  holds (at ('fzero from a point', c), z (fzero (@(x) gain * sin (z (x) - 2), x0(2))), 2, 1e-7);
end

for unit = [1e-30 1e-9 1e9]
  holds (at ('fminunc from zero', unit), fminunc (@(x) bowl (x / unit), [0; 0]) / unit, [1; 2], ...
         1e-3);
  holds (at ('sqp from zero', unit), sqp ([0; 0], @(x) bowl (x / unit)) / unit, [1; 2], 1e-3);
  holds (at ('fsolve from zero', unit), fsolve (@(x) exp (x / unit) - 2, 0) / unit, log (2), 1e-5);
  [~, ~, ~, ~, ~, H] = fminunc (@(x) bowl (x / unit), unit * [2; 3]);
  holds (at ('Hessian', unit), H * unit ^ 2, [2 1; 1 6], 1e-3);
  [y, slope] = decic (@(t, y, yp) [yp(1) + y(2); y(2) ^ 2 / unit - 4 * y(1)], 0, unit * [1; 1], ...
         [1 0], [0; 0], [0 1]);
  holds (at ('decic', unit), [y(2), slope(1)] / unit, [2 -2], 1e-6);
  [~, ~, flag] = fsolve (@(x) unit * (x ^ 2 + 1), 1);
  holds (at ('no root', unit), flag > 0, false, 0);
  [~, ~, flag] = fmincon (@(x) x / unit, unit, [], [], [], [], [], [], ...
         @(x) deal (x ^ 2 + unit ^ 2, []));
  holds (at ('no feasible point', unit), flag > 0, false, 0);
end

% A start that is only far from the solution, or just off zero, says nothing about units.
for start = [1e-12 1e-6 1e4 1e7]
  holds (at ('fminunc from', start), fminunc (@(x) sumsq (x - [1; 2]), [start; start]), [1; 2], ...
         1e-4);
  holds (at ('fmincon from', start), ...
         fmincon (@(x) sumsq (x - [1; 3]), [start; start], [0 1], 2), [1; 2], 1e-4);
  holds (at ('fsolve from', start), fsolve (@(x) x ^ 3 + x - 2, start), 1, 1e-5);
  holds (at ('fminsearch from', start), fminsearch (@(x) sumsq (x - [1; 2]), [start; start]), ...
         [1; 2], 1e-3);
end
for unit = [1e9 1e25]
  holds (at ('fminunc far below', unit), ...
         fminunc (@(x) bowl ([x(1); x(2) / unit]), [2; 1]) ./ [1; unit], [1; 2], 1e-3);
  holds (at ('lsqnonlin far below', unit), lsqnonlin (@(x) (x - unit) * (1:3), 1) / unit, 1, 1e-6);
end
[~, ~, flag] = fmincon (@(x) sumsq (x - [1; 0]), [1; 1e-17]);
holds ('start at the minimum', flag > 0, true, 0);
p = lsqcurvefit (@(p, t) p(1) + p(2) * exp (-t / p(3)), [1e9; 1; 1], 2 * s, 1e9 + 5 + 3 * exp (-s));
holds ('huge baseline', p - [1e9; 0; 0], [5; 3; 2], 1e-4);
