show = @(v) printf ("%s %s:%s\n", class (v), mat2str (size (v)), sprintf (" %.8g", v));
x = [4 1 4 9 4 0];
for rule = 0:4
  show (ranks (x, 2, rule));
end
[n, bin] = histc ([x NaN], [0 2 4 9]); show (n); show (bin);
show (histc (3, 1:4)); show (histc (3, (1:4)')); show (histc ([], 1:3)); show (histc ([x; x], [0 5], 2));
show (run_count ([x 1 2 3 4]', 3));
[count, value] = runlength ([5 5 1 5]); show (count); show (value);
show (discrete_inv ([0 0.2 0.21 1 2], [9 3 5], [1 1 3])); show (empirical_cdf ([-1 4 4.5 NaN], x));
