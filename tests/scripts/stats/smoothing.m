y = [1 4 2 8 5 7 3 9];
show = @(z) disp (sprintf ("%.4f ", z));
disp (size (smooth (y)))
show (smooth (y)), show (smooth (y, 4)), show (smooth ([1 2 NaN 4 5], 3))
show (smooth (y, "sgolay")), show (smooth (y, 7, "sgolay", 3))
show (smooth (y, "lowess")), show (smooth (y, 0.8, "loess"))
show (smooth ([9 0 1 3 4 6 7.5 8], y))
line = 1:12; line(6) = 50;
show (smooth (line + 0.01 * (-1) .^ (1:12), 9, "rlowess"))
try, smooth (y, 3, "sgolay", 3), catch e, disp (e.message), end
try, smooth (y, "gaussian"), catch e, disp (e.message), end
