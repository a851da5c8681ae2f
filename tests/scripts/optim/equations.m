[x, ~, info] = fsolve (@(x) [x(1)^2 + x(2)^2 - 5; x(1) - 2 * x(2)], [1; 1]); printf ('%.4f %.4f %d\n', x, info > 0);
[~, ~, info] = fsolve (@(x) x^2 - 4, 0); info > 0
