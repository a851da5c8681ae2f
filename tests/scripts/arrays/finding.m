find ([]), find (0), find ([0 0]), find (zeros (2)), find (ones (1, 1, 2)), find ([0 3 0 4 5], 2, 'last')
[r, c, v] = find (int8 ([0 7; 8 0]))
x = zeros (1, 1000); x([3 64 65 999]) = 1; find (x), nnz (x)
lookup ([30 20 10], [25 5 40]), lookup ([1 2 3], [2 2.5], 'm'), lookup ({'a', 'c'}, 'b'), merge ([true false], 1, [8 9])
