[u, i, j] = unique ([3 1 3 NaN NaN])
[u, i, j] = unique ({'b', 'a', 'b'}, 'stable')
[u, i] = unique ([1 2; 0 1; 1 2], 'rows', 'last')
unique (int8 ([2 2; 1 3])), unique (''), unique (zeros (1, 0)), uniquetol ([1 1.05 2], 0.1)
