% Large slices and reshapes share elements with their source, and a write to one leaves the other.
for make = {@(x) x, @int16, @(x) x * 1i, @num2cell, @(x) char (mod (x, 26) + 97), @(x) x > 5}
  whole = make{1} (1:1200); before = whole(1:2:end);
  tail = whole(2:end); grid = reshape (whole, 30, 40); column = whole(:); turned = whole.';
  pages = reshape (whole, 20, 20, 3); page = pages(:, :, 2); inner = tail(2:end - 1);
  tail(2) = whole(1); grid(3) = whole(1); column(end + 1) = whole(1); page(1) = []; turned(:) = whole(1);
  printf ('%d', isequal (whole(1:2:end), before), isequal (inner(1), whole(3)), isequal (pages(401), whole(401)));
  whole(3:end) = whole(1:end - 2);
  printf ('%d', isequal (inner(1:2:end), before(2:end)), isequal (whole(3:2:end), before(1:end - 1)));
  printf (' %s %s\n', mat2str (size (column)), mat2str (size (page)));
end
x = (1:1000)'; A = reshape (x(101:1000), 30, 30);
disp (sum (A * ones (30, 1)))
stack = 1:1000;
for k = 1:500, stack = stack(1:end - 1); stack(end + 1) = -k; stack = stack(2:end); end
printf ('%d %d %d\n', numel (stack), stack(1), stack(end));
s.x = x(2:end);
for k = 1:5000, s.x(2:999) = s.x(1:998); s.x(1) = k; if mod (k, 100) == 0, y = s.x; s.x = y(end:-1:1)'; s.x = s.x(:); end, end
printf ('%d %d\n', sum (s.x), x(2));
