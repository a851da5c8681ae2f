% A part of a long expression that turns complex stays so when it is stretched, or deeply nested.
x = -4 * ones(1, 256);
y = sqrt(x) + [0; 0]; disp(y(1))
y = log(x) .* [1; 1]; disp(y(1))
y = sqrt(x) + sqrt(x'); disp(y(1))
y = sqrt(single(x)) + [0; 0]; disp(y(1)), disp(class(y))
y = sqrt(x) == [0; 0]; disp(y(1))
y = x .* (1 + x .* (2 + x .* (3 + x .* (4 + sqrt(x))))); disp(y(1))
y = -(x + (x + (x + (x + (x + (x + (x + sqrt(x)))))))); disp(y(1))
x = -4 * ones(1, 20000);
disp(sum(x .* (1 + x .* (2 + x .* (3 + x .* (4 + sqrt(x)))))))
try
  sqrt(x) + uint8(1);
catch problem
  disp(problem.message)
end
