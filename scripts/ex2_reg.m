% Regularised logistic regression: which microchips pass, given two test results?
data = load('ex2data2.txt');
y = data(:, 3);
degree = 6;
lambda = 1;
X = polynomial_terms(data(:, 1), data(:, 2), degree);
start = zeros(columns(X), 1);
fprintf('Cost at zeros: %.3f\n', logistic_cost(start, X, y, lambda));

options = optimset('GradObj', 'on', 'MaxIter', 400);
[theta, cost] = fminunc(@(t) logistic_cost(t, X, y, lambda), start, options);
fprintf('Cost at the optimum: %.3f\n', cost);
fprintf('Training accuracy: %.1f%%\n', 100 * mean((X * theta >= 0) == y));

plot_classes(data(:, 1:2), y == 1);
[u, v] = meshgrid(linspace(-1, 1.5, 80));
contour(u, v, reshape(polynomial_terms(u, v, degree) * theta, size(u)), [0, 0], 'LineWidth', 2);
title(sprintf('\\lambda = %g', lambda));
xlabel('Test 1');
ylabel('Test 2');
legend('Passed', 'Failed', 'Decision boundary');
