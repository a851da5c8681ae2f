limits = @(x) deal (25 - prod (x), sumsq (x) - 40);
[x, value, flag] = fmincon (@(x) x(1) * x(4) * sum (x(1:3)) + x(3), [1 5 5 1], [], [], [], [], 1, 5, limits);
printf ('%.3f ', x, value, flag > 0); printf ('\n');
[~, ~, flag] = fmincon (@(x) x^2, 0, [1; -1], [-1; -1]); disp (flag)
[x, value, flag, ~, lambda] = linprog ([-5; -4], [6 4; 1 2], [24; 6], [], [], [0; 0]);
printf ('%.2f ', x, value, flag, lambda.ineqlin); printf ('\n');
[~, ~, flag] = linprog ([-1; 0], [0 1], 1); disp (flag)
printf ('%.3f ', quadprog ([1 -1; -1 2], [-2; -6], [1 1; -1 2; 2 1], [2; 2; 3])); printf ('\n');
t = 0:4; options = optimoptions ('lsqcurvefit', 'StepTolerance', 1e-10);
printf ('%.3f ', lsqcurvefit (@(p, t) p(1) * exp (p(2) * t), [1 0], t, 3 * exp (-0.7 * t), [], [], options)); printf ('\n');
printf ('%.3f ', lsqnonlin (@(x) x - [1 5], [0 0], [], [2 2])); printf ('\n');
