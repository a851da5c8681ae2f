function p = sigmoid(z)
  % The logistic function of each element.
  p = 1 ./ (1 + exp(-z));
end
