% Element by element and block by block, in loops that are hot enough to be compiled.
n = 400;
K = sparse(n + 1, n + 1); M = spalloc(n + 1, n + 1, 3 * n); total = 0;
for e = 1:n
  nodes = [e, e + 1];
  K(nodes, nodes) = K(nodes, nodes) + n * [1 -1; -1 1];
  for a = 0:1
    for b = 0:1
      M(e + a, e + b) += (1 + (a == b)) / (6 * n);
    end
  end
  total += K(e, e);
  last = 2 * K(e, e);
end
disp([issparse(K), issparse(M), issparse(total), issparse(last), nnz(K), nnz(M)])
before = K;
K(1, :) = 0; K(1, 1) = 1; K(end, end) += 1e20;
f = M * ones(n + 1, 1); f(1) = 0;
u = K \ f;
printf('%.6f %g %g\n', max(u), total, before(1, 1));
for column = sparse([1 0; 0 2]), column, end
if (K(1, 1)), disp('true'), end
