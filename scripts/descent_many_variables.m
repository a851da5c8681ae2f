% Linear regression on several features by gradient descent. Scaling them lets one rate suit all.
[features, price] = flat_prices();
centre = mean(features);
spread = std(features);
X = [ones(size(price)), (features - centre) ./ spread];

theta = zeros(4, 1);
cost = zeros(1, 600);
for step = 1:numel(cost)
  miss = X * theta - price;
  cost(step) = mean(miss .^ 2) / 2;
  theta -= 0.4 * X' * miss / numel(price);
end
slopes = theta(2:end)' ./ spread;
fprintf('price = %.2f %+.2f * area %+.2f * rooms %+.2f * age\n', theta(1) - slopes * centre', slopes);
fprintf('Final cost: %.3f\n', cost(end));

plot(cost(1:30), 'LineWidth', 2);
xlabel('Step');
ylabel('Cost');
