% Filled contours of a function, with arrows down its slope.
f = @(x, y) x .* exp(-x .^ 2 - y .^ 2);
[x, y] = meshgrid(-2:0.05:2, -1.5:0.05:1.5);
contourf(x, y, f(x, y), 14, 'LineColor', 'none'); colorbar; hold on
[x, y] = meshgrid(-1.8:0.3:1.8, -1.2:0.3:1.2);
h = 1e-6;
quiver(x, y, (f(x - h, y) - f(x, y)) / h, (f(x, y - h) - f(x, y)) / h, 'w');
title('Steepest descent on x e^{-x^2-y^2}');
