% A network with one hidden layer learns to tell three spiral arms apart.
% It checks backpropagation against finite differences, trains with momentum, and draws the regions.
clear; close all; clc

function [J, grad] = network_cost(params, sizes, X, Y, lambda)
    [W1, W2] = unroll(params, sizes);
    m = size(X, 1);
    [P, A1, A2] = forward(W1, W2, X);
    penalty = sum(sum(W1(:, 2:end) .^ 2)) + sum(sum(W2(:, 2:end) .^ 2));
    J = -sum(log(P(logical(Y)))) / m + lambda / (2 * m) * penalty;
    if nargout > 1
        D3 = P - Y;
        D2 = (D3 * W2(:, 2:end)) .* (1 - A2(:, 2:end) .^ 2);
        G1 = D2' * A1 / m + lambda / m * [zeros(sizes(2), 1) W1(:, 2:end)];
        G2 = D3' * A2 / m + lambda / m * [zeros(sizes(3), 1) W2(:, 2:end)];
        grad = [G1(:); G2(:)];
    end
end

function [W1, W2] = unroll(params, sizes)
    split_at = sizes(2) * (sizes(1) + 1);
    W1 = reshape(params(1:split_at), sizes(2), []);
    W2 = reshape(params(split_at + 1:end), sizes(3), []);
end

function [P, A1, A2] = forward(W1, W2, X)
    A1 = [ones(size(X, 1), 1) X];
    A2 = [ones(size(X, 1), 1) tanh(A1 * W1')];
    Z = A2 * W2';
    P = exp(Z - max(Z, [], 2));
    P = bsxfun(@rdivide, P, sum(P, 2));
end

%% Data
rng(7);
per_class = 30; K = 3;
X = []; y = [];
for k = 1:K
    r = linspace(0.1, 1, per_class)';
    angle = 2 * pi * k / K + 3 * r + 0.5 * (rand(per_class, 1) - 0.5);
    X = [X; r .* cos(angle), r .* sin(angle)];
    y = [y; repmat(k, per_class, 1)];
end
I = eye(K);
Y = I(y, :);
held_out = false(size(y));
held_out(randperm(numel(y), 18)) = true;
fprintf('%d points for training, %d for testing\n', nnz(~held_out), nnz(held_out));

%% Gradient check
sizes = [2 8 K];
params = rand(sizes(2) * 3 + K * (sizes(2) + 1), 1) * 2 - 1;
cost = @(p) network_cost(p, sizes, X(~held_out, :), Y(~held_out, :), 0.01);
[~, grad] = cost(params);
tried = 1:6:numel(params);
numeric = zeros(numel(tried), 1);
for i = 1:numel(tried)
    nudge = zeros(size(params));
    nudge(tried(i)) = 1e-5;
    numeric(i) = (cost(params + nudge) - cost(params - nudge)) / 2e-5;
end
disp('  Numerical  Backprop');
disp([numeric grad(tried)]);
assert(norm(numeric - grad(tried)) < 1e-8, 'backpropagation is wrong');

%% Training
history = nan(1, 200);
velocity = 0;
for epoch = 1:numel(history)
    [history(epoch), grad] = cost(params);
    velocity = 0.9 * velocity - 0.4 * grad;
    params = params + velocity;
    if epoch == 1 || ~mod(epoch, 50)
        fprintf('Epoch %3d | cost %.4f\n', epoch, history(epoch));
    end
end

%% Results
[W1, W2] = unroll(params, sizes);
[~, predicted] = max(forward(W1, W2, X), [], 2);
fprintf('Training accuracy: %.1f%%\n', mean(predicted(~held_out) == y(~held_out)) * 100);
fprintf('Test accuracy: %.1f%%\n', mean(predicted(held_out) == y(held_out)) * 100);
confusion = accumarray([y predicted], 1, [K K])

[u, v] = meshgrid(linspace(-1.1, 1.1, 40));
[~, region] = max(forward(W1, W2, [u(:) v(:)]), [], 2);
figure;
subplot(1, 2, 1);
semilogy(history, 'LineWidth', 2); grid on
xlabel('Epoch'); ylabel('J(\Theta)'); title('Cost');
subplot(1, 2, 2);
contour(u, v, reshape(region, size(u)), [1.5 2.5], 'k'); hold on
scatter(X(:, 1), X(:, 2), 25, y, 'filled');
axis equal; title('Decision regions');
