% A start that is almost zero does not stop a solver at a jump in the forcing.
switched = @(t, y) (t > 1) - y;
% A charge in picocoulombs that starts at zero is followed to its own scale.
charging = @(t, q) (5 * sin(1e9 * t) - q / 1e-12) / 1e3;
for solver = {@ode45, @ode23, @ode23s, @ode15s}
  [t, y] = solver{1}(switched, [0 5], 1e-30);
  [~, q] = solver{1}(charging, [0 2e-8], 0);
  printf('%g %.2f %.1f\n', t(end), y(end), q(end) * 1e12);
end
y = lsode(@(y, t) switched(t, y), 1e-30, [0 5]);
q = lsode(@(q, t) charging(t, q), 0, [0 2e-8]);
printf('%.4f %.4f\n', y(end), q(end) * 1e12);
printf('%.4f %.4f\n', 1 - exp(-4), 2.5 * (sin(20) - cos(20)));
