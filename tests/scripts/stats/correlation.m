show = @(v) printf ("%s %s:%s\n", class (v), mat2str (size (v)), sprintf (" %.8g", v));
A = [7 1 4; 2 2 9; 7 5 NaN; 3 2 0; 8 6 1; 1 1 5];
show (cov (A)); show (cov (A, 1, "omitrows")); show (cov (A, "partialrows")); show (cov (A(:, 1)', A(:, 2)));
disp (cov ([1 2i; 3 4; 5i 1]))
show (corr (A)); show (corr (A(:, 1), A(:, 1:2))); show (spearman (A(:, 1:2))); show (kendall (A(:, 1:2)));
show (spearman ([1 5 3 4], [2 9 1 4])); show (kendall ([1 5 3 4], [2 9 1 4]));
[r, p, low, high] = corrcoef (A(:, 1:2), "alpha", 0.1); show (r); show (p); show (low); show (high);
show (corrcoef (A, "rows", "complete")); show (corrcoef (A, "rows", "pairwise"));
