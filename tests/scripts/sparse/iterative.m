% Each method takes the steps that Octave's does.
A = gallery('poisson', 6); n = rows(A); b = (1:n)'; N = A + spdiags(ones(n, 1) / 2, 2, n, n);
for name = {'pcg', 'bicg', 'bicgstab', 'cgs', 'qmr', 'tfqmr'}
  [x, flag, relres, iter, resvec] = feval(name{1}, A, b, 1e-3, 30);
  printf('%s %d %.3e %g %d %.4f\n', name{1}, flag, relres, iter, numel(resvec), x(1));
end
x = pcg(A, b, 1e-2);
x = pcg(A, b, 1e-9, 2);
x = bicgstab(N, b, 1e-9, 2);
x = gmres(N, b, 2, 1e-9, 2);
[L, U] = ilu(N);
[x, flag, relres, iter] = gmres(N, b, 3, 1e-5, 20, L, U); printf('%d %.3e %d %d\n', flag, relres, iter);
[x, flag, relres, iter] = pcg(@(v, c) c * A * v, b, 1e-4, 50, @(v, c) v / c, @(v, c) v, [], 2); printf('%d %d %.3f\n', flag, iter, x(1));
[~, flag] = pcg(-A, b); disp(flag)
[~, flag] = pcg(A, b, [], [], sparse(n, n)); disp(flag)
[~, flag] = gmres(A, b, [], [], [], @(v) zeros(n) \ v); disp(flag)
[~, ~, ~, ~, ~, range] = pcg(A, b, 1e-10, 50); printf('%.4f %.4f\n', range);
for options = {struct(), struct('michol', 'on'), struct('type', 'ict', 'droptol', 0.02), struct('diagcomp', 0.1)}
  L = ichol(A, options{1}); printf('%d %.5f\n', nnz(L), norm(A - L * L', 'fro'));
end
for options = {struct(), struct('milu', 'row'), struct('milu', 'col'), struct('type', 'crout')}
  [L, U] = ilu(N, options{1}); printf('%d %d %.5f\n', nnz(L), nnz(U), norm(N - L * U, 'fro'));
end
