show = @(A) disp (mat2str (round (full (A) * 1e4) / 1e4 + 0));
for k = 1:3, show (gallery ('dramadah', 6, k)); end
for k = [1:5, -1, -2], show (gallery ('orthog', 3, k)); end
for k = 1:4, show (gallery ('condex', 5, k)); end
show (gallery ('compar', [1 -2 5; 0 4 1; 0 0 1], 1));
show (gallery ('dorr', 5));
show (gallery ('kahan', [2 3]));
show (gallery ('wilk', 5));
show (gallery ('toeppd', 3, 2, [1 2], [0.1 0.3]));
[v, beta] = gallery ('house', [1; 2; 2]);
show ([v; beta]);
for mode = 1:4, show (svd (gallery ('randsvd', 4, 100, mode))); end
disp (rank (gallery ('cycol', 6, 2)))
disp (unique (gallery ('rando', 20, 2))')
disp (unique (gallery ('integerdata', [-1 1], 20, 20, 5))')
