% Rows and columns that are too long for registers, in hot loops and functions.
1;
function d = distance(a, b)
  gap = a - b;
  d = sqrt(sum(gap .^ 2));
end
function y = chain(y, h)
  pull = zeros(size(y));
  pull(2:end) = y(1:end - 1) - y(2:end);
  y = y + h * pull;
end
function count = queens(columns, row)
  count = row > 7;
  for col = 1:7 * ~count
    above = columns(1:row - 1);
    if ~any(above == col) && all(abs(above - col) ~= row - (1:row - 1))
      columns(row) = col;
      count = count + queens(columns, row + 1);
    end
  end
end

X = reshape(sin(1:1200), 60, 20);
total = 0;
for i = 1:60
  for j = 1:60
    total = total + distance(X(i, :), X(j, :)) + sum(X(i, :) > X(j, :));
  end
end
printf('distances %.6f\n', total);

w = zeros(20, 1);
for k = 1:3000
  i = mod(k, 60) + 1;
  before = w;
  w = w - 0.01 * (X(i, :) * w - cos(i)) * X(i, :)';
end
printf('descent %.6f, last step %.6f\n', sum(w), norm(w - before));

% The rows start longer than the stack's room for them, and end shorter.
n = 270;
A = mod((1:n)' * (1:n), 17) + n * eye(n);
for k = 1:n - 1
  for i = k + 1:min(k + 20, n)
    A(i, k:n) = A(i, k:n) - A(i, k) / A(k, k) * A(k, k:n);
  end
end
printf('pivots %.4f\n', sum(diag(A)));

shifted = reshape(1:36, 3, 12);
y = [1; zeros(11, 1)];
for k = 1:2000
  shifted(2, 2:end) = shifted(2, 1:end - 1);
  shifted(2, 1) = k;
  y = chain(y, 0.005);
end
printf('%d ', shifted(2, :));
printf('\nchain %.6f\n', sum(y));

for i = 1:5
  body(i).place = [sin(i), cos(i), i];
  body(i).speed = [0 0 0];
end
first = body;
for step = 1:400
  for i = 1:5
    body(i).speed = body(i).speed - 0.01 * body(i).place;
    body(i).place(1:2) += 0.01 * body(i).speed(1:2);
  end
end
printf('%.6f ', body(2).place, first(2).place);
printf('\nqueens %d\n', queens(zeros(1, 12), 1));
