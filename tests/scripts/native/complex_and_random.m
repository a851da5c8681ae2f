% Hot loops on complex scalars and random draws, whose guards fail now and then.
1;
function s = stride(p)
  s = -1;
  if rand < p
    s = sqrt(rand - 0.001);
  end
end
function k = escape(c)
  z = 0;
  for k = 1:40
    z = z ^ 2 + c;
    if abs(z) > 2, return, end
  end
end

total = 0;
for x = -2:0.05:1
  for y = -1:0.05:1
    total = total + escape(complex(x, y));
  end
end
disp(total)

n = 64;
signal = cos(2 * pi * 3 * (0:n - 1) / n) + (0:n - 1) / n;
spectrum = zeros(1, n);
for k = 1:n
  for m = 1:n
    spectrum(k) = spectrum(k) + signal(m) * exp(-2i * pi * (k - 1) * (m - 1) / n);
  end
end
disp(norm(spectrum - fft(signal)) < 1e-10)

% A product that turns real is real again.
z = 1;
reals = 0;
for k = 1:4000
  z = z * 1i;
  reals = reals + isreal(z);
end
disp([z reals])

% A root that turns complex makes the call fail, and its draws must not be lost.
rand('state', 7);
place = 0;
for k = 1:30000
  place = place + stride(0.5) * rand;
end
fprintf('%.6f %.6f %.6f\n', real(place), imag(place), rand);

cells = rand(30) > 0.5;
cells = double(cells);
crowded = 0;
nearest = zeros(1, 30);
for row = 2:29
  for col = 2:29
    crowded = crowded + (sum(sum(cells(row - 1:row + 1, col - 1:col + 1))) > 5);
    [~, nearest(row)] = max(cells(row, :) .* cells(col, :));
  end
end
disp([crowded sum(nearest)])
