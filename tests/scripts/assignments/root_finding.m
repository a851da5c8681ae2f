% Numerical Analysis, homework 2: nonlinear equations
1;

function [root, history] = bisection(f, a, b, tol)
  if nargin < 4, tol = 1e-8; end
  if sign(f(a)) == sign(f(b))
    error('hw2:bracket', 'f(%g) and f(%g) have the same sign', a, b);
  end
  history = [];
  while (b - a)/2 > tol
    root = (a + b)/2;
    history(end+1) = root;
    if f(a)*f(root) <= 0, b = root; else a = root; end
  end
end

function [x, history] = newton(f, df, x)
  history = x;
  for k = 1:50
    dx = -feval(df, x) \ feval(f, x);
    x += dx;
    history = [history x];
    if norm(dx) < 1e-7, return; end
  end
  warning('hw2:slow', 'no convergence after %d steps', k);
end

function [x1, history] = secant(f, x0, x1)
  history = [x0 x1];
  do
    [x0, x1] = deal(x1, x1 - f(x1)*(x1 - x0)/(f(x1) - f(x0)));
    history(end+1) = x1;
  until abs(x1 - x0) < 1e-7
end

format long
p = [1 0 -2 -5];
f = @(x) polyval(p, x);
df = @(x) polyval(polyder(p), x);
polyout(p, 'x')
[r(1), h{1}] = bisection(f, 2, 3);
[r(2), h{2}] = newton(f, df, 3);
[r(3), h{3}] = secant(f, 2, 3);
bisected = r(1)
format short
exact = fzero(f, [2 3], optimset('TolX', 1e-14))
z = roots(p)
names = {'bisection', 'Newton', 'secant'};
figure(1); clf; hold on;
for k = 1:3
  e = abs(h{k} - exact); e = e(e > 1e-10);
  slope = polyfit(log(e(1:end-1)), log(e(2:end)), 1);
  printf('%-10s %14.10f %3d points, order %.2f\n', names{k}, r(k), length(h{k}), slope(1));
  semilogy(e, '-o');
end
legend(names{:}); set(gca, 'YScale', 'log'); grid minor

try
  bisection(@cos, 2, 4);
catch err
  disp(err.identifier), disp(err.message)
end
warning('off', 'hw2:slow');
[~, cycle] = newton(@(x) x^3 - 2*x + 2, @(x) 3*x^2 - 2, 0);
cycle(1:6)

% fixed points, with Aitken's acceleration
g = inline('cos(x)');
x = 1;
for k = 1:7, x(k+1) = g(x(k)); end
aitken = x(1:end-2) - diff(x(1:end-1)).^2 ./ diff(x, 2)
format short e
miss = aitken' - fzero(@(x) cos(x) - x, 1, optimset('TolX', 1e-14))
format short

% a system: a circle meets an exponential
F = @(v) [v(1)^2 + v(2)^2 - 4; exp(v(1)) + v(2) - 1];
J = @(v) [2*v(1), 2*v(2); exp(v(1)), 1];
[v, path_] = newton(F, J, [1; -1])
[w, ~, flag] = fsolve(F, [-1; 1]);
fprintf('fsolve: (%.4f, %.4f), solved: %s\n', w, mat2str(flag > 0));
disp(func2str(F))

% Kepler's equation, and the basins of z^3 = 1
E = arrayfun(@(M) fzero(@(E) E - 0.3*sin(E) - M, [0 4]), (1:5)*pi/6)
[re, im] = meshgrid(linspace(-1.05, 1, 20));
Z = complex(re, im);
for k = 1:30, Z = Z - (Z.^3 - 1)./(3*Z.^2); end
basin = mod(round(angle(Z)/(2*pi/3)), 3);
disp(char('a' + basin(1:4:end, :)))
[xmin, fmin] = fminbnd(f, 0, 2); fprintf('minimum %.4f at %.4f, near %s\n', fmin, xmin, strtrim(rats(xmin, 7)));
figure(2); imagesc(basin); axis xy
