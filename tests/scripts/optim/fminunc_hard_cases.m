% Costs that turn complex or NaN on a long step, bad scaling, and problems without a solution.
[x, ~, info] = fminunc (@(x) x - log (x), 50); printf ('%.4f %d\n', x, info > 0);
[x, ~, info] = fminunc (@(x) 1e-12 * (x - 3)^2, 0); printf ('%.4f %d\n', x, info > 0);
[x, ~, info] = fminunc (@(x) (1e8 * x - 1)^2, 0); printf ('%.4g %d\n', x, info > 0);
[~, ~, info] = fminunc (@(x) -x^2, 1); disp (info)
[~, ~, info] = fminunc (@(x) deal (x^2, -2 * x), 1, optimset ('GradObj', 'on')); disp (info)
disp (round (fminunc (@(X) sumsq (X(:) - [1; 2; 3; 4]), zeros (2))))
try, fminunc (@(x) [x x], 1), catch e, disp (e.message), end
