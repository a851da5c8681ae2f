% k-means with broadcasting, masks and reductions.
rand('state', 7);
X = rand(40000, 8);
centres = X(1:10, :);
tic;
distance = zeros(rows(X), 10);
for pass = 1:25
  for k = 1:10
    distance(:, k) = sum((X - centres(k, :)) .^ 2, 2);
  end
  [nearest, group] = min(distance, [], 2);
  for k = 1:10
    centres(k, :) = mean(X(group == k, :), 1);
  end
end
check = sum(nearest);
report(toc, check);
