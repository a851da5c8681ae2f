% Tries fminunc, with its default options and no gradient, on test problems of
% More, Garbow and Hillstrom (1981). Each is a sum of squares with a known minimum.
% A problem counts as solved when all but a millionth of the possible fall is made,
% and the value is within 1e-4 of the minimum (relatively, for a minimum above 1).
1;

function r = helical_valley (x)
  turn = atan (x(2) / x(1)) / (2 * pi) + 0.5 * (x(1) < 0);
  r = [10 * (x(3) - 10 * turn); 10 * (hypot (x(1), x(2)) - 1); x(3)];
end

function r = watson (x)
  n = numel (x);
  powers = ((1:29)' / 29) .^ (0:n - 1);
  r = [powers(:, 1:n - 1) * ((1:n - 1)' .* x(2:n)) - (powers * x) .^ 2 - 1; x(1); x(2) - x(1)^2 - 1];
end

function r = powell_singular (x)
  [a, b, c, d] = deal (x(1:4:end), x(2:4:end), x(3:4:end), x(4:4:end));
  r = [a + 10 * b; sqrt(5) * (c - d); (b - 2 * c) .^ 2; sqrt(10) * (a - d) .^ 2];
end

function r = wood (x)
  r = [10 * (x(2) - x(1)^2); 1 - x(1); sqrt(90) * (x(4) - x(3)^2); 1 - x(3);
       sqrt(10) * (x(2) + x(4) - 2); (x(2) - x(4)) / sqrt(10)];
end

function r = variably_dimensioned (x)
  weighted = (1:numel (x)) * (x - 1);
  r = [x - 1; weighted; weighted^2];
end

function r = boundary_value (x)
  h = 1 / (numel (x) + 1);
  r = 2 * x - [0; x(1:end - 1)] - [x(2:end); 0] + h^2 * (x + h * (1:numel (x))' + 1) .^ 3 / 2;
end

function f = counted (residuals, x)
  global calls
  calls += 1;
  f = sumsq (residuals (x));
end

rosenbrock = @(x) [10 * (x(2:2:end) - x(1:2:end) .^ 2); 1 - x(1:2:end)];
k = (1:10)';
t = (1:20)' / 5;
u = (1:15)';
bard = [0.14 0.18 0.22 0.25 0.29 0.32 0.35 0.39 0.37 0.58 0.73 0.96 1.34 2.10 4.39]';
gauss = [0.0009 0.0044 0.0175 0.0540 0.1295 0.2420 0.3521 0.3989 0.3521 0.2420 0.1295 0.0540 0.0175 0.0044 0.0009]';
rate = [0.1957 0.1947 0.1735 0.1600 0.0844 0.0627 0.0456 0.0342 0.0323 0.0235 0.0246]';
dose = [4 2 1 0.5 0.25 0.167 0.125 0.1 0.0833 0.0714 0.0625]';

% Each row: the name, the residuals, the start, and the minimum that the start leads to.
problems = {
  'Rosenbrock', rosenbrock, [-1.2; 1], 0
  'Freudenstein and Roth', @(x) x(1) + [((5 - x(2)) * x(2) - 2) * x(2) - 13; ((x(2) + 1) * x(2) - 14) * x(2) - 29], [0.5; -2], 48.98425368
  'Powell badly scaled', @(x) [1e4 * x(1) * x(2) - 1; sum(exp (-x)) - 1.0001], [0; 1], 0
  'Brown badly scaled', @(x) [x(1) - 1e6; x(2) - 2e-6; x(1) * x(2) - 2], [1; 1], 0
  'Beale', @(x) [1.5; 2.25; 2.625] - x(1) * (1 - x(2) .^ [1; 2; 3]), [1; 1], 0
  'Jennrich and Sampson', @(x) 2 + 2 * k - exp (k * x(1)) - exp (k * x(2)), [0.3; 0.4], 124.36218236
  'Helical valley', @helical_valley, [-1; 0; 0], 0
  'Bard', @(x) bard - x(1) - u ./ ((16 - u) * x(2) + min (u, 16 - u) * x(3)), [1; 1; 1], 8.214877e-3
  'Gaussian', @(x) x(1) * exp (-x(2) * ((8 - u) / 2 - x(3)) .^ 2 / 2) - gauss, [0.4; 1; 0], 1.127933e-8
  'Box three-dimensional', @(x) exp (-k / 10 * x(1)) - exp (-k / 10 * x(2)) - x(3) * (exp (-k / 10) - exp (-k)), [0; 10; 20], 0
  'Powell singular', @powell_singular, [3; -1; 0; 1], 0
  'Wood', @wood, [-3; -1; -3; -1], 0
  'Kowalik and Osborne', @(x) rate - x(1) * dose .* (dose + x(2)) ./ (dose .* (dose + x(3)) + x(4)), [0.25; 0.39; 0.415; 0.39], 3.075056e-4
  'Brown and Dennis', @(x) (x(1) + t * x(2) - exp (t)) .^ 2 + (x(3) + x(4) * sin (t) - cos (t)) .^ 2, [25; 5; -5; -1], 85822.2016
  'Watson', @watson, zeros(6, 1), 2.287670e-3
  'Extended Rosenbrock', rosenbrock, repmat([-1.2; 1], 5, 1), 0
  'Extended Powell singular', @powell_singular, repmat([3; -1; 0; 1], 3, 1), 0
  'Penalty I', @(x) [sqrt(1e-5) * (x - 1); sumsq(x) - 0.25], (1:4)', 2.249978e-5
  'Variably dimensioned', @variably_dimensioned, 1 - k / 10, 0
  'Discrete boundary value', @boundary_value, k / 11 .* (k / 11 - 1), 0
  'Broyden tridiagonal', @(x) (3 - 2 * x) .* x - [0; x(1:end - 1)] - 2 * [x(2:end); 0] + 1, -ones(10, 1), 0
};

global calls
solved = 0;
evaluations = 0;
printf ('%-26s %3s %7s %12s %5s\n', 'problem', 'n', 'solved', 'evaluations', 'info');
for row = problems'
  [name, residuals, start, least] = row{:};
  calls = 0;
  [~, value, info] = fminunc (@(x) counted (residuals, x), start);
  is_solved = value - least <= min (1e-6 * (sumsq (residuals (start)) - least), 1e-4 * max (least, 1));
  printf ('%-26s %3d %7s %12d %5d\n', name, numel (start), merge (is_solved, 'yes', 'no'), calls, info);
  solved += is_solved;
  evaluations += calls;
end
printf ('%d of %d solved in %d evaluations\n', solved, rows (problems), evaluations);
