[x, value, info] = qp ([0; 0], [2 0; 0 4], [-2; -8], [1 1], 2, [0; 0], []); printf ('%.4f ', x, value, info.info); printf ('\n');
[~, ~, info] = qp (0, 1, 0, 1, 5, 0, 1); info.info
[x, value] = glpk ([3; 2], [1 1; 1 3], [4; 6], [0; 0], [3; Inf], 'UU', 'CC', -1); printf ('%.4f ', x, value); printf ('\n');
printf ('%.3f ', lsqnonneg ([1 1; 1 2; 1 3], [3; 2; 0]), sqp ([2; 0], @(x) x(1) + x(2), @(x) sumsq (x) - 2)); printf ('\n');
