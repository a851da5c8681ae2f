% Newton's method on many equations, each a pair of anonymous functions.
1;
function [x, steps] = newton(f, slope, x)
  for steps = 1:50
    change = f(x) / slope(x);
    x = x - change;
    if abs(change) < 1e-12
      return
    end
  end
  error('no convergence');
end
tic;
check = 0;
for c = 1:10000
  [root, steps] = newton(@(x) x ^ 3 - c, @(x) 3 * x ^ 2, 10);
  check = check + root + steps;
end
report(toc, check);
