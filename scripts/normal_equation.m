% Linear regression in one step: the weights solve X' X theta = X' y.
[features, price] = flat_prices();
X = [ones(size(price)), features];
theta = (X' * X) \ (X' * price);
fprintf('price = %.2f %+.2f * area %+.2f * rooms %+.2f * age\n', theta);
fprintf('A 10-year-old flat of 80 square metres with 3 rooms: %.1f\n', [1 80 3 10] * theta);
