for n = [1 2 4 7 10], M = magic (n); disp ([M(1, :), trace(M)]), end
pascal (4, -1), pascal (3, 1), pascal (3, 2), invhilb (4), wilkinson (4), rosser ()(3, :), vander ([1 2 3])
toeplitz ([1 2i]), hankel ([1 2 3], [3 9])
for n = [8 12 20 28 24], H = hadamard (n); disp (isequal (H' * H, n * eye (n))), end
