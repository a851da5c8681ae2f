show = @(v) printf ("%s %s:%s\n", class (v), mat2str (size (v)), sprintf (" %.8g", v));
x = [3 9 -1 4 NaN 6 2 8];
for ends = {"shrink", "discard", "fill", "same", "periodic", 10}
  show (movmean (x, [2 1], "Endpoints", ends{1}, "omitnan"));
  show (movmedian (1:6, 4, "Endpoints", ends{1}));
end
show (movsum (x, 3)); show (movmax (x, 2)); show (movmin (x, 3, "includenan")); show (movprod (x, 3, "omitnan"));
show (movvar (magic (4), 3, 1, 2)); show (movstd (x, 5, "omitnan")); show (movmad (x, 3));
show (movsum (1:5, 4, "SamplePoints", [1 2 5 6 9])); show (movsum (1:5, [3 1], "SamplePoints", [1 2 5 6 9]));
show (movsum ([1e20 1 1 1 1], 2));
show (movfun (@(w) sum (w .^ 2), (1:5)', 3)); show (movfun (@(w) [min(w), max(w)], [4; 1; 7; 3], 3));
[slices, centres, before, after, offsets] = movslice (6, 4); show (double (slices)); show (double (centres)); show (before); show (after); show (offsets);
