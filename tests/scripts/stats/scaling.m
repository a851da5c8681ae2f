show = @(v) printf ("%s %s:%s\n", class (v), mat2str (size (v)), sprintf (" %.8g", v));
A = [7 1 4; 2 1 9; 9 1 -3];
[z, mu, sigma] = zscore (A, 1); show (z); show (mu); show (sigma);
show (zscore (A, 0, 2)); show (center (A, 2)); show (zscore ([]));
show (normalize (A, 2, "zscore", "robust")); show (normalize (A, "range")); show (normalize (A, "norm", 3));
[z, c, s] = normalize (A, 2, "center", "median", "scale", "iqr"); show (z); show (c); show (s);
