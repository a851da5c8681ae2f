% Long real data takes a transform of half the size, and rows are gathered in groups.
rand('state', 2);
near = @(a, b) isequal(size(a), size(b)) && max(abs(a(:) - b(:))) < 1e-8;
for n = [255 256 300]
  F = exp(-2i * pi * mod((0:n - 1)' * (0:n - 1), n) / n);
  x = rand(n, 3);
  X = fft(x);
  printf('%d', near(X, F * x), near(ifft(X), x), near(fft(x.', [], 2), X.'), near(fft(x(1:9, :), n), F(:, 1:9) * x(1:9, :)), ...
         near(fft2(x), fft(X, [], 2)), near(ifft2(fft2(x)), x), near(ifft(X + 1i), x + 1i * ((1:n)' == 1)));
  disp('')
end
A = rand(256, 300);
B = fft2(A);
printf('%d', near(B(1, :), fft(sum(A))), near(B(:, 1), fft(sum(A, 2))), near(ifft2(B), A), near(ifftn(fftn(A)), A));
disp('')
