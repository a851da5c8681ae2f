% Making sparse matrices, and the errors on the way.
sparse([1 1 2], [1 1 3], [2 3 1i])
sparse([1 1], [1 1], [2 3], 2, 2, 'unique')
sparse([1 1], 2, true)
sparse([1 2], [1 2], [5 -5]) + speye(2) * 5
speye(2, 3)
disp([nzmax(sparse(1, 1, 1, 3, 3, 7)), nzmax(sparse(3, 3)), nzmax(magic(3)), sizeof(speye(3))])
full(spdiags(magic(3), [-1 0 2], 3, 4))
full(spdiags(magic(3), [-1 0 1], 4, 3))
[B, d] = spdiags([1 2 3 4; 5 6 7 8])
full(spdiags([7; 8; 9], 0, sparse(magic(3))))
full(spconvert([1 1 2 1; 2 3 0 0]))
accumarray([1 1; 2 2; 1 1], [3 4 5], [], [], 0, true)
[i, j, v] = find(sparse([0 2; 3 4]), 2, 'last')
[m, k] = min(sparse([1 0 -2; 3 4 0]), [], 2)
S = sparse(magic(3));
for code = {'sparse(1, 3, 1, 2, 2)', 'sparse([1 2], [1 2 3], 1)', 'sparse(-1, 2)', 'sparse(0, 1, 1)', 'S(4, 1)', ...
            'S(1, 1, 1)', 'S(:, 1) = [1 2]', 'S(1) = int8(2)', 'S * [1 2]', 'S + [1 2]', 'cat(3, S, S)', '[S; 1 2]', ...
            'sprand(2, 2, 2)', 'chol(-S)', 'ichol(magic(3))', 'ilu(sparse([0 1; 1 0]))', 'eigs(S, 7)'}
  try, eval([code{1} ';']); catch err, disp(err.message); end
end
full(gallery('neumann', 9))
