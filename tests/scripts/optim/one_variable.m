[x, f, info] = fminbnd (@(x) x * log (x), 0.1, 2); printf ('%.4f %.6f %d\n', x, f, info);
printf ('%.10f\n', fzero (@(x) x^3 - x - 1, 1), fzero (@cos, [0 3]));
[~, ~, info] = fzero (@(x) 1 / (x - 1), [0 3], optimset ('Display', 'off'))
