% Long expressions on large single and uint8 arrays round after each step.
pixels = uint8(reshape(mod((1:3000) * 37, 256), 50, 60));
shade = 0.3 * pixels + 0.6 * (255 - pixels) / 0.7 - 20;
fprintf('%s %d\n', class(shade), sum(shade(:)));
fprintf('%s %d\n', class(-pixels), sum(sum(-pixels + (pixels > 100) + pixels * NaN)));
fprintf('%s %d\n', class(min(pixels, 99.6)), sum(sum(min(pixels, 99.6) .^ 2 / 3)));
fprintf('%s %.6f\n', class(double(pixels) / 255), sum(sum(double(pixels + pixels) / 255)));
x = single(1:1000) / 7;
y = (x + 1e8) - 1e8 + exp(-x) .* (1:1000);
fprintf('%s %.4f %.4f\n', class(y), y(3), y(999));
disp(nnz(x == (1:1000) / 7))
root = sqrt(x - 1) * 2;
fprintf('%s %.4f %.4f\n', class(root), imag(root(1)), real(root(end)));
fprintf('%s\n', class(x' + uint8(1:3)));

% Enough scattered subscripts, and enough lanes, for every core.
numbers = mod((1:600000) * 7919, 1009);
order = mod((1:600000) * 31, 600000) + 1;
disp(numbers(order) * (1:600000)')
table = reshape(numbers, 6000, 100);
shuffled = table(mod((1:6000) * 7, 6000) + 1, :);
[best, where] = max(shuffled, [], 2);
fprintf('%d\n', (1:6000) * best, (1:6000) * where, (1:6000) * sum(shuffled, 2), sum(shuffled) * (1:100)', sum(min(table)));
