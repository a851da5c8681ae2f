x = (0:7)'; y = [4.1 2.9 2.4 1.9 1.55 1.45 1.2 1.2]';
model = @(b, x) b(1) * exp (b(2) * x) + b(3);
show = @(z) disp (sprintf ("%.4f ", z));
[beta, r, J, covariance, mse] = nlinfit (x, y, model, [1 -1 0]);
show (beta), show (r), show (sqrt (diag (covariance))), show (mse)
show (nlparci (beta, r, J)), show (nlparci (beta, r, "covar", covariance, "alpha", 0.1))
show (nlinfit ([x; 9], [y; NaN], model, [1; -1; 0], statset ("MaxIter", 100)))
show (nlinfit (x, y, model, [1 -1 0], "Weights", 1:8))
% Logistic growth, whose parameters differ widely in size.
t = 0:10:100; growth = inline ("b(1) ./ (1 + (b(1) / 3900 - 1) * exp (-b(2) * t))", "b", "t");
printf ("%.6g\n", nlinfit (t, growth ([2e5 0.03], t), growth, [1e5 0.01]));
try, nlinfit (x, y, model, [1 -1 0], statset ("Robust", "on")), catch e, disp (e.message), end
try, nlinfit (x, y, @(b, x) b, 1), catch e, disp (e.message), end
disp ([statget(statset("nlinfit"), "MaxIter"), statget(statset(), "TolX", 3)])
[x, resnorm, residual, flag] = lsqlin ([1 0; 0 1; 1 1], [2; 1; 4], [1 1], 2); show ([x; resnorm; residual; flag])
show (lsqlin (eye (3), [3; 1; -1], [], [], [1 1 1], 3, zeros (3, 1), []))
[~, ~, ~, flag] = lsqlin (1, 1, 1, 0, [], [], 2, 3)
