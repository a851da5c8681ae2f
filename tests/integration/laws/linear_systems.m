for unit = [1e-30 1e-12 1e12 1e30]
  for n = [4 33 101]
    A = rand (n) + eye (n); x = rand (n, 1); r = unit .^ rand (n, 1); c = unit .^ rand (1, n);
    holds (at ('rows', unit, n), (r .* A) \ (r .* (A * x)), x, 1e-9);
    holds (at ('rows and columns', unit, n), c' .* ((r .* A .* c) \ (r .* (A * x))), x, 1e-9);
  end
  A = rand (5) + eye (5); r = unit .^ rand (5, 1); c = unit .^ rand (1, 5);
  holds (at ('inv', unit), c' .* inv (r .* A .* c) .* r', inv (A), 1e-10);
  A = rand (12, 4); b = rand (12, 1); c = unit .^ [0 1 0.3 0.6]; w = 1 + rand (12, 1);
  holds (at ('tall', unit), c' .* ((A .* c) \ b), A \ b, 1e-11);
  holds (at ('wide', unit), (c' .* A') \ (c' .* b(1:4)), A' \ b(1:4), 1e-11);
  twice = [A, A(:, 1)] .* [c, c(1)];
  holds (at ('repeated column', unit), twice * (twice \ b), A * (A \ b), 1e-8);
  [x, errors] = lscov (A .* c, b, w); [x0, errors0] = lscov (A, b, w);
  holds (at ('lscov', unit), c' .* [x, errors], [x0, errors0], 1e-11);
  [x, bounds] = regress (b, A .* c); [x0, bounds0] = regress (b, A);
  holds (at ('regress', unit), c' .* [x, bounds], [x0, bounds0], 1e-11);
  holds (at ('ols', unit), c' .* ols (b, A .* c), A \ b, 1e-11);
  holds (at ('lsqnonneg', unit), c' .* lsqnonneg (A .* c, b), lsqnonneg (A, b), 1e-10);
  holds (at ('pqpnonneg', unit), c' .* pqpnonneg (c' .* (A' * A) .* c, -c' .* (A' * b)), ...
         lsqnonneg (A, b), 1e-9);
  holds (at ('pinv', unit), pinv (unit * A) * unit, pinv (A), 1e-12);
  holds (at ('rank', unit), [rank(unit * magic (6)), columns(null (unit * magic (6)))], [5 1], 0);
  holds (at ('polyfit', unit), polyfit (unit * A(:, 1), b, 3) .* unit .^ (3:-1:0), ...
         polyfit (A(:, 1), b, 3), 1e-10);
end

A = rand (120, 101); b = rand (120, 1); c = 1e-20 .^ rand (1, 101);
holds ('tall and large', c' .* ((A .* c) \ b), A \ b, 1e-10);

for clock = [2000 1; 739000 1; 1.7e9 3600; 1.7e12 3.6e6]'
  s = (0:20)'; t = clock(1) + clock(2) * s; y = 3 + s / 2 + cos (s); X = [t .^ 0, t];
  line = polyval (polyfit (s, y, 1), s);
  holds (at ('backslash in time', clock), X * (X \ y), line, 1e-8);
  holds (at ('lscov in time', clock), X * lscov (X, y), line, 1e-8);
  holds (at ('regress in time', clock), X * regress (y, X), line, 1e-8);
  holds (at ('lsqlin in time', clock), X * lsqlin (X, y, [], [], [], [], [-Inf; 0], []), line, ...
         1e-7);
  holds (at ('polyfit in time', clock), polyval (polyfit (t, y, 1), t), line, 1e-8);
  X = [X, t .^ 2];
  holds (at ('parabola in time', clock), X * (X \ y), polyval (polyfit (s, y, 2), s), 1e-4);
end
