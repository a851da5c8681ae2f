% A tiny minimum is found when zero lies inside the interval.
printf('%.4g\n', fminbnd(@(x) abs(x - 1e-9), -1, 2));
printf('%.4g\n', fminbnd(@(x) abs(x - 1e-9), -1, 1));
printf('%.4g\n', fminbnd(@(x) (x + 1e-12) ^ 4, -1, 2));
printf('%.4g\n', fminbnd(@(x) sqrt(1 + (1e9 * x - 2) ^ 2), -1, 2));

% A minimum at zero itself stays where Octave puts it.
for f = {@(x) x ^ 4, @(x) -cos(x), @(x) exp(x) - x - 1}
  [x, ~, ~, output] = fminbnd(f{1}, -1, 2);
  printf('%.3g %d\n', x, output.funcCount);
end
