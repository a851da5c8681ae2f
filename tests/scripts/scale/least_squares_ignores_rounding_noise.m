% A column or a row that is zero but for rounding gets no huge coefficient.
t = (0:23)';
y = 2 + mod(t, 5);
A = [ones(24, 1), cos(pi * t), sin(pi * t)];
printf('%.4f %.4f %.4f\n', A \ y, lscov(A, y), [A(:, 1:2) \ y; 0]);
X = [1 0.1; 2 0.1; 4 0.1];
printf('%.4f %.4f\n', abs((X - mean(X)) \ [1; 2; 2]));
printf('%.4f %.4f %.4f\n', abs([1 0 1; cos(pi / 2), sin(pi), 0] \ [1; 1]));

% A quantity in tiny units is as small, but is data.
y = 2 + t / 10 + sin(t) / 5;
for unit = [1 1e-18]
  printf('%.4f %.4f\n', ([ones(24, 1), unit * t] \ y) .* [1; unit]);
end
