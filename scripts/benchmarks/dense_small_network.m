% A small neural network, trained on mini-batches.
rand('state', 10);
X = rand(4096, 30) - 0.5;
Y = double([X(:, 1) .* X(:, 2) > 0, X(:, 3) > 0]);
[W1, W2, b1] = deal(rand(30, 64) - 0.5, rand(64, 2) - 0.5, zeros(1, 64));
tic;
for epoch = 1:100
  for first = 1:64:rows(X)
    batch = first:first + 63;
    H = tanh(X(batch, :) * W1 + b1);
    miss = (1 ./ (1 + exp(-H * W2)) - Y(batch, :)) / 64;
    back = (miss * W2') .* (1 - H .^ 2);
    W2 -= 0.1 * H' * miss;
    W1 -= 0.1 * X(batch, :)' * back;
    b1 -= 0.1 * sum(back, 1);
  end
end
check = sum(W1(:) .^ 2);
report(toc, check);
