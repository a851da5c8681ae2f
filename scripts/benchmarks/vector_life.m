% The game of life on a torus, with logical arrays and shifted copies.
rand('state', 8);
alive = rand(400) < 0.3;
[before, after] = deal([400, 1:399], [2:400, 1]);
tic;
for generation = 1:200
  band = alive(before, :) + alive + alive(after, :);
  neighbours = band(:, before) + band + band(:, after) - alive;
  alive = neighbours == 3 | (alive & neighbours == 2);
end
check = nnz(alive);
report(toc, check);
