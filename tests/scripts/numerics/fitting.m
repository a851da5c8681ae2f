[p, S, mu] = polyfit (1:5, [1 4 10 15 26], 2); printf ('%.6f ', p, S.normr, S.df, mu); printf ('\n');
[y, dy] = polyval (p, [2.5 6], S, mu); printf ('%.6f ', y, dy); printf ('\n');
