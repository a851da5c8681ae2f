pp = spline (0:3, [0 1 8 27]); printf ('%.4f ', ppval (pp, 1.5), ppval (ppder (pp), 2), ppval (ppint (pp), 2), pp.pieces, pp.order); printf ('\n');
spline (1:3, [0 1 4 10 0]).coefs, pchip (1:3, [1 4 10]), spline (1:3, [1 4 10; 2 2 3], [1.5 2])
