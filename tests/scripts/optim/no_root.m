% Where there is no root the flag is not positive, however small the least value is.
for f = {@(x) x^2 + 1, @(x) x^2 + 1e-4, @(x) (x - 1e5)^2 + 1e-4, @(x) abs(x - 3) + 1e-4, @(x) cos(x) + 1.0005, ...
         @(x) x - 2 + 2 * (x > 1)}
  [~, ~, flag] = fsolve(f{1}, 2.5);
  printf('%d', flag > 0)
end
[~, ~, flag] = fsolve(@(v) [v(1)^2 + v(2)^2 - 1; v(1) + v(2) - 1.4145], [1; 0]);
printf('%d\n', flag > 0)
% Roots that are multiple, badly scaled or far away are still found.
for f = {@(x) x^2, @(x) (x - 1)^3, @(x) 1e12 * (x^2 - 2), @(x) 1e-9 * (x - 7), @(x) x^2 - 1e8, @(x) exp(x) - 1e10}
  [x, ~, flag] = fsolve(f{1}, 2.5);
  printf('%d %.1f\n', flag > 0, abs(x))
end
