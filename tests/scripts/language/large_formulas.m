% Arrays of this size run fused. Each line checks one against the same work on its elements.
x = linspace(-3, 3, 1201)';
y = exp(-x .^ 2 / 2) .* (1 + 0.5 * x) - abs(x) ./ sqrt(1 + x .* x);
disp(max(abs(y - arrayfun(@(t) exp(-t ^ 2 / 2) * (1 + 0.5 * t) - abs(t) / sqrt(1 + t * t), x))) < 1e-15)
z = sqrt(x) + 1;
printf('%d %.4f %.4f\n', iscomplex(z), imag(z(1)), z(end));
mask = ~(x > 1 | x < -1) & x ~= 0;
printf('%s %d\n', class(mask), nnz(mask));
table_ = (x(1:700) + (1:3)) .* mask(1:700) - [10 20 30];
printf('%d %d %.4f\n', size(table_), sum(table_(:)));
printf('%.6f\n', sum((1:1000) .^ 5 / 1e12), sum(2 .^ (x / 3)));
try, x + x(2:end); catch err, disp(err.message), end
U = reshape(sin(1:3000), 50, 60);
inner = U(2:end - 1, 3:end) - max(U(3:end, 1:end - 2), 0) .* (U(2:end - 1, 1) > 0);
printf('%d %d %.6f\n', size(inner), sum(inner(:) .^ 2));
row = x';
printf('%.6f ', sum(row(2:end) .* row(1:end - 1)), sum(sum(U(5:40, :))), sum(abs(min(sqrt(U(:)), 0.5))), sum(mask + mask));
printf('\n');
