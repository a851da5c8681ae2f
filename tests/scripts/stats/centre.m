show = @(v) printf ("%s %s:%s\n", class (v), mat2str (size (v)), sprintf (" %.8g", v));
A = [7 1 4; 2 2 9; 7 5 NaN; 3 2 0];
show (mean (A, "omitnan")); show (mean (A, [1 2], "omitnan")); show (mean (zeros (1, 0))); show (mean ([], 1));
show (median (A)); show (median (A, 2, "omitnan")); show (median (int8 ([-3 -4 100 -120])));
show (median (int64 ([5 2; 8 3]))); disp (median ([1+i, 5, -2i, 9]))
show (mode (A)); show (mode (A, 2)); show (mode (uint8 ([9 4 9 4]))); show (mode ([NaN NaN 3]));
[m, count, ties] = mode ([4 4 1; 2 2 1; 4 2 6; 2 9 6])
show (meansq (A)); show (meansq (single ([2 4]), 2));
