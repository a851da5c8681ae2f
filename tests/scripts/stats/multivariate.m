% The reference lacks these functions, so each is checked against its definition.
rand('state', 5);
X = rand(30, 3) * [3 1 0; 0 2 1; 0 0 1];
[coeff, score, latent, tsquared, explained, mu] = pca(X);
assert(coeff * diag(latent) * coeff', cov(X), 1e-12);
assert(score * coeff' + mu, X, 1e-12);
assert(tsquared, sum(score .^ 2 ./ latent', 2), 1e-10);
assert(explained, 100 * latent / trace(cov(X)), 1e-10);
disp(size(pca(X, 'NumComponents', 2)))

A = [ones(30, 1) X]; y = A * [1; 2; 0; -1] + rand(30, 1);
[b, bint, r, rint, stats] = regress(y, A);
assert(b, A \ y, 1e-10);
assert(bint, b + [-1 1] .* tinv(0.975, 26) .* sqrt(diag(inv(A' * A)) * sumsq(r) / 26), 1e-10);
others = sumsq(y(2:end) - A(2:end, :) * (A(2:end, :) \ y(2:end))) / 25;
assert(rint(1, 2) - r(1), tinv(0.975, 26) * sqrt(others * (1 - A(1, :) * inv(A' * A) * A(1, :)')), 1e-10);
assert(stats([1 4]), [corr(y, A * b) ^ 2, sumsq(r) / 26], 1e-10);

D = pdist2(X, X);
assert(D(2, 7), norm(X(2, :) - X(7, :)), 1e-12);
assert(squareform(pdist(X)), D);
assert(squareform(D), pdist(X));
[~, order] = sort(pdist2(X(1:4, :) + 0.1, X, 'cityblock'), 2);
assert(knnsearch(X, X(1:4, :) + 0.1, 'K', 3, 'Distance', 'cityblock'), order(:, 1:3));

[idx, C, sums, D] = kmeans([X; X + 20], 2, 'Replicates', 2);
assert(sortrows(C), [mu; mu + 20], 1e-12);
assert(sums, accumarray(idx, min(D, [], 2)), 1e-10);
disp(kmeans([1; 2; 10], [], 'Start', [0; 100])')

S = [2 1; 1 3];
assert(mvnpdf([1 2], [0 1], S), exp(-[1 1] / S * [1; 1] / 2) / (2 * pi * sqrt(det(S))), 1e-14);
randn('state', 1);
assert(cov(mvnrnd([0 1], S, 5000)), S, 0.2);
[counts, labels] = confusionmat({'a', 'b', 'b'}, {'b', 'b', 'c'})

gappy = [NaN 2 NaN NaN 8 NaN];
for method = {'previous', 'next', 'nearest', 'linear'}, disp(fillmissing(gappy, method{1})), end
disp(fillmissing([1 NaN; NaN 4], 'constant', [7 9]))
disp(rmmissing(gappy))
