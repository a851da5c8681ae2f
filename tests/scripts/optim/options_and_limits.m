function refuse (f)
  try, f (); disp ('accepted'); catch e, disp (e.message); end
end
refuse (@() fminunc (@(x) x ^ 2, 1, optimset ('GradObj', 'yes')));
refuse (@() optimoptions ('fminunc', 'MaxIteratoins', 5));
refuse (@() ode45 (@(t, y) y, [0 1], 1, odeset ('NormControl', 'maybe')));
refuse (@() glpk (1, 1, 1, 0, [], 'U', 'B'));
refuse (@() svd (1, 'economy size'));
refuse (@() linsolve (1, 1, struct ('Upper', true)));
[~, ~, errnum] = glpk ([0; 0], [2 -2], 1, [0; 0], [], 'S', 'II', 1, struct ('tmlim', 50)); disp (errnum)
[~, ~, errnum] = glpk (1, 1, -Inf, 0, [], 'U', 'C'); disp (errnum)
[~, s, ~] = svd ([0 3; 4 0; 0 0], 'ECON', 'vector'); disp (s')
printf ('%g ', eigs (spdiags ((1:9)', 0, 9, 9), 2, 'largestabs', 'Tolerance', 1e-8)); printf ('\n');
t = 0:4;
printf ('%.3f ', lsqcurvefit (@(p, t) p(1) * exp (1i * p(2) * t), [1 0], t, 2 * exp (0.3i * t))); printf ('\n');
A = [1 1i; 2 0; 0 3]; printf ('%.3f\n', norm (lscov (A, A * [1; 2i], [1; 2; 3]) - [1; 2i]));
[t, y] = ode15s (@(t, y) [-y(2); y(2) - 2 * y(1)], [0 1], [1; 0], odeset ('Mass', [1 0; 0 0], 'RelTol', 1e-6));
printf ('%.3f %.3f\n', y(1, 2), y(end, 1));
[t, y, te] = ode45 (@(t, y) 1, [0 9], 0, odeset ('Events', @(t, y) deal (y > 2, true, 0))); printf ('%.3f\n', te);
