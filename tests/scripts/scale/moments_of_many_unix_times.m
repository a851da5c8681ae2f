% A long sum must not round away the spread of data that lie close together.
n = 1e5;
t = 1.7e9 + 0.1 + zeros(n, 1);
printf('%g ', mean(t) - t(1), mean([t t]) - t(1), std(t), var([t t]', 0, 2), cov(t), skewness(t));
printf('\n');
t = 1.7e9 + (0:n - 1)' / (n - 1);
printf('%.6f %.4f %d\n', mean(t) - 1.7e9, std(t), abs(skewness(t)) < 1e-5);
disp(skewness(0.1 * ones(1, 10)));
