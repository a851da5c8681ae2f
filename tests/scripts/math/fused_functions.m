% Functions of two large arrays and sums of formulas, which run in one pass.
x = sin(1:20000);
y = cos(1:20000);
printf('%.6f\n', sum(max(0, x) .* min(y, x)), sum(atan2(x, y) + hypot(x, 2)), sum(mod(100 * x, 7)), sum(rem(100 * x, y + 2)));
printf('%d %s\n', sum(x > y), class(sum(x > y)));
printf('%s %s %s\n', class(double(x > y)), class(max(x > 0, y > 0)), class(max(x > 0, 0)));
mask = x > 0;
disp(nnz(double(mask) ~= mask));
stored = x .* y + 1;
disp(sum(x .* y + 1) == sum(stored));
z = sum(sqrt(x));
printf('%.4f %.4f\n', real(z), imag(z));
printf('%.4f\n', sum(abs(max(sqrt(x), 0.5))), sum(hypot(sqrt(x), 1)));
disp(size(max(x(1:300)', y(1:2))));
disp(sum(isnan(max(x ./ (x > 0) * 0, NaN))));
