n = 120; e = ones (n, 1); x = cos (1:n)';
band = spdiags ([-e, 4 * e, -2 * e], -1:1, n, n);
grid = spdiags ([-e, -1.2 * e, 4.5 * e, -0.8 * e, -e], [-11 -1 0 1 11], n, n);
K = grid + grid'; lowest = eig (full (K))(1:2); largest = svd (full (grid))(1:2);
for unit = [1e-30 1e-9 1e30]
  D = spdiags (unit .^ rand (n, 1), 0, n, n);
  for A = {band, grid, K}
    holds (at ('rows', unit), (D * A{1}) \ (D * (A{1} * x)), x, 1e-10);
    holds (at ('columns', unit), D * ((A{1} * D) \ (A{1} * x)), x, 1e-10);
    holds (at ('both', unit), D * ((D * A{1} * D) \ (D * (A{1} * x))), x, 1e-8);
  end
  tall = [grid; band];
  holds (at ('tall', unit), D * ((tall * D) \ (tall * x)), x, 1e-10);
  holds (at ('wide', unit), (D * tall') \ (D * x), tall' \ x, 1e-9);
  for solver = {@pcg, @bicgstab, @bicg, @cgs, @qmr, @tfqmr, ...
         @(A, b, tol, most) gmres (A, b, [], tol, most)}
    [y, flag] = solver{1} (unit * K, K * x / unit, 1e-9, n);
    holds (at (func2str (solver{1}), unit), [unit ^ 2 * y; flag], [x; 0], 1e-6);
  end
  holds (at ('eigs', unit), sort (eigs (unit * K, 2, 'sm')) / unit, lowest, 1e-10);
  holds (at ('condest', unit), condest (unit * grid), condest (grid), 1e-8);
end
holds ('svds', svds (1e-30 * grid, 2) / 1e-30, largest, 1e-10);

values = [1; 1e-3; 1e-10; 1e-11; 1e-13 * rand(n - 4, 1)];
holds ('svds far below the largest', svds (sparse (1:n, [2:n, 1], values), 4) ./ values(1:4), ...
       ones (4, 1), 1e-6);
[s, ~, ~, flag] = svds (sparse (e * (1:n)), 3);
holds ('svds of rank one', [s' * s](:), eye (3)(:), 1e-10);
