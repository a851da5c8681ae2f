show = @(v) printf ("%s %s:%s\n", class (v), mat2str (size (v)), sprintf (" %.8g", v));
x = [12 3 5 8 21 13 1];
for method = 1:9
  show (quantile (x, [0 0.1 0.5 0.62 1], 2, method));
end
show (quantile (x', [0.2 0.8])); show (quantile (x, [0.2; 0.8])); show (prctile (x', [20 80])); show (prctile (x, [20; 80]));
show (prctile ([x; 2 * x]', [10 90])); show (prctile ([x; 2 * x], [10 90], 2)); show (prctile (x));
show (quantile (x, [-1 2])); show (quantile (single (x), 0.3)); show (quantile (int8 (x), 0.3));
show (iqr ([x; x.^2], 2));
