% Direct methods, and a few eigenvalues.
warning('off', 'all');
S = sparse([1 0 2; 0 3 0; 4 0 5]);
[L, U, P] = lu(S); full(L), full(U), P
full(inv(S)), det(S), full(qr(S))
[R, p] = chol(sparse([2 -1 0; -1 3 -1; 0 -1 -2])); full(R), p
sparse([1 2 3; 4 5 6]) \ [1; 2]
sparse([1 2; 3 4; 5 7]) \ [1; 2; 4]
sparse([1 0; 0 0]) \ [1; 2]
colperm(S)
A = gallery('poisson', 15);
for sigma = {'lm', 'sm', 'la', 'sa', 'be', 0.3}
  printf('%.6f ', eigs(A, 3, sigma{1})); printf('\n');
end
printf('%.6f ', eigs(@(x) A * x, 225, 1), eigs(A, 2 * speye(225), 1), svds(A(:, 1:200), 2), condest(A)); printf('\n');
p = symrcm(A); disp(bandwidth(A(p, p), 'lower'))
