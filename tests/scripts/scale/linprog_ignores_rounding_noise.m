% Coefficients such as sin (pi * k) stand for zero, and constrain nothing.
A = [1 0; 0 2; 3 2];
b = [4; 12; 18];
for noise = {sin(pi * [1 3]), sin(pi * [1 2]), [0.1 + 0.2 - 0.3, 0]}
  [x, ~, flag] = linprog(-[3; 5], [A; noise{1}], [b; 0], [], [], [1; 1]);
  [y, ~, equal_flag] = linprog(-[3; 5], A, b, noise{1}, 0, [1; 1]);
  printf('%g %g %d  %g %g %d\n', x, flag, y, equal_flag);
end
% A constraint in tiny units still binds, even with a right-hand side of zero.
printf('%g %g\n', linprog(-[3; 5], [A; -1e-15, 1e-15], [b; 0], [], [], [1; 1]));
