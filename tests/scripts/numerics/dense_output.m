% The reference has no deval, so these are checked against the exact solutions.
t = linspace(0, 20, 41);
for solver = {@ode45, @ode23, @ode23s, @ode15s}
  solution = solver{1}(@(t, y) [y(2); -y(1)], [0 20], [0 1], odeset('RelTol', 1e-5, 'AbsTol', 1e-7));
  [y, slope] = deval(solution, t);
  assert(y, [sin(t); cos(t)], 5e-3);
  assert(slope, [cos(t); -sin(t)], 1e-2);
  assert(deval(solution.x, solution, 2), solution.y(2, :), 1e-9);
end
[~, y] = ode45(@(t, y) 1i * y, [3 2.2 1], 1);
solution = ode45(@(t, y) 1i * y, [3 1], 1);
assert(deval(solution, 2.2), y(2), 1e-12);
solution.y = 2 * solution.y;
assert(deval(solution, 2.2), 2 * y(2), 1e-3);
try, deval(solution, 4); catch problem, disp(problem.message), end

% A draining tank stays empty.
for solver = {@ode45, @ode23s, @ode15s}
  [~, y] = solver{1}(@(t, y) -sqrt(abs(y)), [0 1 3 5], 1, odeset('NonNegative', 1));
  printf('%.2f ', y), printf('%d\n', all(y >= 0))
end
