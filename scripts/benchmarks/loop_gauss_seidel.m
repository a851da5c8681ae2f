% Gauss-Seidel sweeps, with each row's sum taken over slices.
rand('state', 4);
n = 60;
A = rand(n) + n * eye(n);
b = rand(n, 1);
x = zeros(n, 1);
tic;
for sweep = 1:2000
  for i = 1:n
    x(i) = (b(i) - A(i, 1:i - 1) * x(1:i - 1) - A(i, i + 1:n) * x(i + 1:n)) / A(i, i);
  end
end
check = sum(x);
report(toc, check);
