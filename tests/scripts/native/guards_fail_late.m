% Each loop is hot before its assumption breaks.
x = 0; v = zeros(1, 4000); copy = [];
for k = 1:5000
  x = x + sqrt(4990 - k);
  v(k) = k;
  if k == 3000, copy = v; end
end
printf('%.4f %.4f %d %d\n', real(x), imag(x), numel(v), sum(copy));
n = 0; step = 1;
for k = 1:5000
  n = n + step;
  if k == 4000, step = uint8(1); end
end
printf('%s %d\n', class(n), n);
done = 0;
try
  for i = 1:100
    for j = 1:60
      done = done + 1;
      x = v(i * j);
    end
  end
catch err
  printf('%s at %d %d after %d\n', err.message, i, j, done);
end
