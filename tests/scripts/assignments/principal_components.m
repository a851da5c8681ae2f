% Lab 4: PCA on measurements, then image compression with the SVD
clc, clear all, close all
rng(4)
gauss = @(r, c) sum(rand(r, c, 12), 3) - 6;

% ---------- Part 1: three species, four measurements ----------
species = {'setosa'; 'versicolor'; 'virginica'};
centres = [5.0 3.4 1.5 0.2
           5.9 2.8 4.3 1.3
           6.6 3.0 5.6 2.0];
n = 20;
X = kron(centres, ones(n, 1)) + gauss(3*n, 4) * chol(0.05*eye(4) + 0.04);
labels = species(ceil((1:3*n)/n));
[Z, mu, sd] = zscore(X);
mu, sd
C = cov(Z)
[V, D] = eig(C)
[latent, order] = sort(diag(D), 'descend');
V = V(:, order);
explained = 100 * latent' / sum(latent)
k = find(cumsum(explained) >= 95, 1);
fprintf('%i components keep %5.2f%% of the variance\n', k, sum(explained(1:k)))

[U, S, W] = svd(Z, 'econ');
W
same_axes = all(abs(abs(dot(V, W)) - 1) < 1e-10)
scores = Z * W(:, 1:k);
rebuilt = scores * W(:, 1:k)' .* sd + mu;
rmse = sqrt(mean((rebuilt(:) - X(:)).^2))
loadings = corr(Z, scores)

[groups, ~, g] = unique(labels);
figure('Name', 'PCA', 'Color', 'w'); hold on
colours = [1 0 0; 0 .6 0; 0 0 1];
for j = 1:numel(groups)
  rows_ = strcmp(labels, groups{j});
  scatter(scores(rows_, 1), scores(rows_, 2), 30, colours(j, :), 'filled')
  fprintf('%-12s centre (%+.3f, %+.3f)\n', upper(groups{j}), mean(scores(rows_, 1:2)))
end
quiver(zeros(4,1), zeros(4,1), W(:,1), W(:,2), 0, 'k')
text(W(:,1), W(:,2), {'SL', 'SW', 'PL', 'PW'})
legend(groups, 'Location', 'best'), box on

% leave-one-out 3-nearest neighbours in the reduced space
G = scores * scores';
dist = diag(G) + diag(G)' - 2*G;
dist(1:3*n+1:end) = inf;
[~, nearest] = sort(dist, 2);
vote = mode(g(nearest(:, 1:3)), 2);
disp(sprintf('kNN accuracy = %g', mean(vote == g(:))))
wrong = find(vote ~= g(:))'

% power iteration finds the first axis too
v = ones(4, 1);
for it = 1:100
  w = C*v; w = w/norm(w);
  if norm(w - v) < 1e-9, break, end
  v = w;
end
it, rayleigh = v'*C*v

% ---------- Part 2: an image ----------
[x, y] = meshgrid(-15.5:15.5);
img = uint8(255 * (0.5*(x.^2 + y.^2 < 100) + 0.3*(abs(x - y) < 3) + 0.2*rand(32)));
file = [tempname '.png'];
imwrite(img, file);
A = im2double(imread(file));
delete(file)
class(img), img(14:17, 5:9)
[U, S, V] = svd(A);
figure
ranks_ = [1 4 16];
for j = 1:3
  r = ranks_(j);
  B = U(:,1:r) * S(1:r,1:r) * V(:,1:r)';
  psnr_ = 10*log10(1 / mean(mean((A - B).^2)));
  fprintf('rank %2d: %5.2f dB, relative error %.4f, storage %3.0f%%\n', rank(B), psnr_, norm(A - B, 'fro')/norm(A, 'fro'), r*65/numel(A)*100);
  subplot(1, 3, j), imagesc(B), colormap gray, axis image off
  title(['r = ' int2str(r)])
end
worst = max(max(abs(int16(img) - int16(255*B))))
