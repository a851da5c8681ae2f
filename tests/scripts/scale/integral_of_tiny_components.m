% Each component of an array is integrated to its own size.
peak = @(x) 1 / (1 + 1e4 * (x - 0.3) ^ 2);
areas = integral(@(x) [1e12 * x, 1e-9 * peak(x)], 0, 1, 'ArrayValued', true);
printf('%.6g %.6g %.6g\n', areas, 1e-11 * (atan(70) + atan(30)));

% A narrow line with long tails, over the whole axis.
printf('%.4f\n', integral(@(x) 1 ./ (1 + (x / 1e-20) .^ 2), -Inf, Inf) / 1e-20);
