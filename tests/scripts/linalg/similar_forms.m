[P, H] = hess ([1 2 3; 4 5 6; 7 8 10])
[U, S] = schur ([1 2; 3 4])
[U, S] = schur ([4 1; 2 -3], 'a'); diag (S)
[D, B] = balance ([1 100; 0.01 1])
