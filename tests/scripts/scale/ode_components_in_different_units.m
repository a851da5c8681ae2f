% A temperature beside a concentration in nanomoles: each has its own default tolerance.
decay = @(t, y) [-0.01 * (y(1) - 290); -50 * (y(2) - 2e-9 * (1 + t))];
growth = @(t, y) [-0.01 * (y(1) - 290); 10 * y(2)];
for solver = {@ode45, @ode23, @ode23s, @ode15s}
  [~, y] = solver{1}(decay, [0 10], [300 1e-9]);
  [~, z] = solver{1}(decay, [0 10], [300 0]);
  [~, w] = solver{1}(growth, [0 1], [300 1e-9]);
  printf('%.0f %.1f %.1f %.1f\n', y(end, 1), 1e8 * [y(end, 2), z(end, 2)], log(1e9 * w(end, 2)) / 10);
end
y = lsode(@(y, t) growth(t, y), [300 1e-9], [0 1]);
printf('%.2f\n', log(1e9 * y(end, 2)));

% Rounding noise and the tails of a profile are not other units, so the steps stay the same.
fixed = odeset('AbsTol', 1e-6);
same = @(f, y0) isequal(ode45(f, [0 1], y0).x, ode45(f, [0 1], y0, fixed).x);
disp(same(@(t, y) [y(2); -y(1)], [1; sin(pi)]))
disp(same(@(t, u) diff([0; u; 0], 2), exp(-(-8:0.5:8)' .^ 2)))
