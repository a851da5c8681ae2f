X = round (1024 * randn (200, 3)) / 256; x = X(:, 1); few = X(1:12, :);
% Each statistic has the power of the data's unit that it carries. A shift changes none of them.
statistics = {@std, 1; @var, 2; @mad, 1; @iqr, 1; @range, 1; @skewness, 0; @kurtosis, 0; @zscore, 0;
              @normalize, 0; @cov, 2; @corr, 0; @corrcoef, 0; @spearman, 0; @center, 1; @detrend, 1;
              @(X) std (X, 0, 2), 1; @(X) moment (X, 3), 3; @(X) movstd (X, 5), 1;
              @(X) movvar (X, 4), 2;
              @(X) pdist (X(1:9, :)), 1; @(X) linkage (X(1:9, :), 'ward')(:, 3), 1; @pca, 0;
              @(X) nthargout (2, @ttest2, X(:, 1), X(:, 2)), 0; @(X) kendall (X(1:20, :)), 0;
              @(X) kmeans (X(1:30, :), 2, 'Start', X(1:2, :)), 0;
              @(X) knnsearch (X(1:20, :), X(21:25, :)), 0};
for c = [1e-30 0; 1e30 0; 1 2020; 1 1.7e9]'
  for k = 1:rows (statistics)
    [f, power] = statistics{k, :};
    holds (at (func2str (f), c), f (c(2) + c(1) * X) / c(1) ^ power, f (X), 1e-5);
  end
end

% For large counts every density tends to the normal one.
for n = [1e9 1e13 1e15]
  bell = normpdf (1); root = round (sqrt (n)); n = root ^ 2;
  holds (at ('poisspdf', n), poisspdf (n + root, n) * root, bell, 1e-4);
  holds (at ('gampdf', n), gampdf (n + root, n) * root, bell, 1e-4);
  holds (at ('chi2pdf', n), chi2pdf (2 * (n + root), 2 * n) * 2 * root, bell, 1e-4);
  holds (at ('binopdf', n), binopdf (2 * n + root, 4 * n, 0.5) * root, bell, 1e-4);
  holds (at ('betapdf', n), betapdf (0.5 + 0.25 / root, 2 * n, 2 * n) * 0.25 / root, bell, 1e-4);
  holds (at ('fpdf', n), fpdf (1 + 1 / root, 4 * n, 4 * n) / root, bell, 1e-4);
  holds (at ('tpdf', n), tpdf (1, n), bell, 1e-6);
  holds (at ('cdfs', n), [poisscdf(n + root, n), gamcdf(n + root, n), tcdf(1, n)], ...
         normcdf ([1 1 1]), 1e-4);
  holds (at ('binocdf', n), binocdf (2 * n + root, 4 * n, 0.5), normcdf (1), 1e-4);
  holds (at ('fcdf', n), fcdf (1, 1, n), 2 * normcdf (1) - 1, 1e-4);
  holds (at ('quantiles', n), [(gaminv(normcdf (1), n) - n) / root, tinv(normcdf (1), n)], ...
         [1 1], 1e-4);
end
% The two formulas for a density meet at the count where one takes over from the other.
holds ('poisspdf at 1000', poisspdf (1000, 990) / poisspdf (999, 990), 0.99, 1e-11);
holds ('binopdf at 1000', binopdf (300, 1000, 0.3) / binopdf (300, 999, 0.3), 1, 1e-11);
holds ('gampdf at 1000', gampdf (990, 1000) / gampdf (990, 999), 990 / 999, 1e-11);
holds ('betapdf at 1000', betapdf (0.3, 300, 701) / betapdf (0.3, 300, 700), 1, 1e-11);
