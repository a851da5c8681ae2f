[U, S, V] = svd ([1 2; 3 4; 5 6])
[U, S, V] = svd ([2 0 1 3; 1 5 2 0; 4 1 1 1], 'econ')
null ([1 2 3; 4 5 6]), rank (magic (6)), svd ([]), subspace ([1; 0; 0], [1 0; 1 0; 0 1])
