% The order of the lowest modes, and the roots of a diagonal matrix.
K = [200 -100 0; -100 200 -100; 0 -100 100];
[~, D] = eigs(K, diag([2 1 3]), 2, 'sm');
frequencies = sqrt(D)
disp(eigs(sparse(diag(1:8)), 4, 3.2)')
disp(eigs(sparse(diag(1:8)), 3, 3.2)')
disp(svds(sparse(diag(1:8)), 4, 0)')
abs(diag([-1 2]))
