[x, f, flag, out] = fminsearch (@(x) 100 * (x(2) - x(1)^2)^2 + (1 - x(1))^2, [-1.2 1]);
printf ('%.6f %.6f %d %d %d\n', x, flag, out.iterations, out.funcCount);
