function [cost, gradient] = logistic_cost(theta, X, y, lambda)
  % The mean log loss of a logistic model, and its gradient.
  % lambda, by default 0, penalises every weight but the intercept.
  if nargin < 4
    lambda = 0;
  end
  p = sigmoid(X * theta);
  weights = [0; theta(2:end)];
  cost = (lambda / 2 * sumsq(weights) - y' * log(p) - (1 - y)' * log(1 - p)) / numel(y);
  gradient = (X' * (p - y) + lambda * weights) / numel(y);
end
