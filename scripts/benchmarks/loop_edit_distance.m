% Dynamic programming: the edit distance between two texts.
rand('state', 1);
a = char('a' + floor(4 * rand(1, 500)));
b = char('a' + floor(4 * rand(1, 500)));
tic;
D = zeros(numel(a) + 1, numel(b) + 1);
D(:, 1) = 0:numel(a);
D(1, :) = 0:numel(b);
for i = 1:numel(a)
  for j = 1:numel(b)
    D(i + 1, j + 1) = min([D(i, j) + (a(i) ~= b(j)), D(i, j + 1) + 1, D(i + 1, j) + 1]);
  end
end
check = D(end, end);
report(toc, check);
