% Poisson's equation on the unit square, by five-point differences: 250,000 unknowns and one sparse solve.
n = 500;
h = 1 / (n + 1);
[x, y] = ndgrid(h * (1:n));
tic;
e = ones(n, 1);
T = spdiags([-e, 2 * e, -e], -1:1, n, n) / h ^ 2;
A = kron(speye(n), T) + kron(T, speye(n));
u = A \ (x(:) .* exp(y(:)));
check = max(u);
report(toc, check);
