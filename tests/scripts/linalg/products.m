dot ([1 2 3], [4; 5; 6]), dot (magic (3), magic (3), 2), dot ([1i 1], [1i 2]), cross ([1 2 3; 0 1 0]', [4 5 6; 0 0 1]'), trace (magic (3))
kron ([1 2; 3 4], eye (2)), kron (eye (2), eye (1, 1), 3), tensorprod ([1 2; 3 4], [5 6; 7 8], 2, 1), duplication_matrix (2)
[isdiag([1 0; 0 2]), istril([1 0; 2 3]), isbanded(magic (3), 1, 1), issymmetric([0 1; -1 0], 'skew'), ishermitian([1 1i; -1i 1]), isdefinite([1 2; 2 1])]
