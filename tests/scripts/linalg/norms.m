A = [1 -2; 3 4];
[norm(A), norm(A, 1), norm(A, Inf), norm(A, 'fro'), norm(A, 3)], norm (A, 'columns'), vecnorm (A, 1, 2), [cond(A), cond(A, 1), cond([1 0; 0 0])]
[norm([3 4i]), norm([1 2 0], 0), norm([1 2], -Inf), norm([])], norm ([3e200 4e200]), class (norm (single (1)))
