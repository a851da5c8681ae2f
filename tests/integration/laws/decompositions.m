function A = structured (kind, n)
  switch (kind)
    case 1, A = rand (n) - 0.5;
    case 2, A = ones (n);
    case 3, A = repmat (1:n, n, 1) / n;
    case 4, A = triu (ones (n));
    case 5, A = 2 * eye (n) - diag (ones (n - 1, 1), 1) - diag (ones (n - 1, 1), -1);
    case 6, A = eye (n) - diag (ones (n - 1, 1), -1);
    case 7, A = kron (rand (3), ones (ceil (n / 3)))(1:n, 1:n);
    case 8, A = hilb (n);
    case 9, A = ((1:n)' > n / 3) * ((1:n) < n / 2) + (1:n) / n;
    case 10, A = complex (rand (n, 2), rand (n, 2)) * rand (2, n);
  end
end

% Products are checked on one random vector, which keeps the large orders quick.
function check_all (A, unit, name)
  n = rows (A); x = rand (n, 1); B = unit * A; size_of = norm (A, 1) * n;
  same = @(law, got, wanted) holds ([law, name], (got - wanted) / size_of, zeros (n, 1), 1e-13);
  orthonormal = @(law, Q) holds ([law, name], Q' * (Q * x), x, 1e-11);
  [U, S, V] = svd (B); s = diag (S) / unit;
  same ('svd', A * (V * x), U * (s .* x)); orthonormal ('svd U', U); orthonormal ('svd V', V);
  same ('svd values', svd (B) / unit, sort (s, 'descend'));
  same ('svd order', s, sort (s, 'descend'));
  [V, D] = eig (B + B');
  same ('symmetric eig', (A + A') * (V * x), V * (diag (D) / unit .* x)); orthonormal ('eig V', V);
  [V, D] = eig (B); same ('eig', A * (V * x), V * (diag (D) / unit .* x));
  [Q, R] = qr (B); same ('qr', A * x, Q * (R * x) / unit); orthonormal ('qr Q', Q);
  [L, U] = lu (B); same ('lu', A * x, L * (U * x) / unit);
  R = chol (unit * (A + A' + 2 * size_of * eye (n)));
  same ('chol', (A + A') * x + 2 * size_of * x, R' * (R * x) / unit);
end

% The methods change above the orders 32, 48, 100 and 128. Each kind meets some of them.
units = [1e-30 1e-15 1e-6 1 1e12 1e30];
orders = [5 32; 33 129; 49 130; 36 101; 48 129; 7 101; 33 128; 12 101; 30 131; 9 100];
for kind = 1:10
  for n = orders(kind, :)
    unit = units(mod (kind + n, 6) + 1);
    check_all (structured (kind, n), unit, at ('', kind, n, unit));
  end
end

[Q, R] = qr (1e-322 * [1 2; 3 4]); holds ('subnormal qr', Q' * Q, eye (2), 1e-14);
A = triu (ones (6)); [V, D, W] = eig (A); holds ('left vectors', W' * A, D * W', 1e-12);
rates = sort (eig ([3 -1 0; -3 2 -1; 0 -1 2], diag ([1 1e-15 1e-30])));
holds ('graded pair', rates .* [1; 1e-15; 1e-30], [1; 1.5; 2], 1e-9);

A = rand (5) + 2 * eye (5); B = rand (5) + 3 * eye (5); C = rand (5);
for unit = [1e-30 1e-9 1e9 1e30]
  [U, T] = schur (unit * A); holds (at ('schur', unit), U * T * U' / unit, A, 1e-13);
  [U, T] = hess (unit * A); holds (at ('hess', unit), U * T * U' / unit, A, 1e-13);
  [S, T, Q, Z] = qz (unit * A, B / unit); holds (at ('qz', unit), Q' * S * Z' / unit, A, 1e-13);
  holds (at ('sqrtm', unit), sqrtm (unit * A) / sqrt (unit), sqrtm (A), 1e-13);
  holds (at ('logm', unit), logm (unit * A) - log (unit) * eye (5), logm (A), 1e-10);
  holds (at ('roots', unit), sort (roots (poly (unit * (1:6)))) / unit, 1:6, 1e-9);
  holds (at ('polygcd', unit), polygcd (poly (unit * [1 2 3]), poly (unit * [2 5])) ./ [1 unit], ...
         [1 -2], 1e-9);
  % The same system, with each state in its own unit.
  d = unit .^ [0; 1; 0.25; 0.75; 0.5]; M = d .* A ./ d'; back = @(F) F ./ d .* d';
  holds (at ('states expm', unit), back (expm (M)), expm (A), 1e-11);
  holds (at ('states logm', unit), back (logm (M)), logm (A), 1e-11);
  holds (at ('states sqrtm', unit), back (sqrtm (M)), sqrtm (A), 1e-11);
  holds (at ('states power', unit), back (M ^ 0.3), A ^ 0.3, 1e-11);
  holds (at ('states sylvester', unit), sylvester (M, B, d .* C) ./ d, sylvester (A, B, C), 1e-11);
  sizes = @(varargin) sort (abs (eig (varargin{:})));
  holds (at ('states eig', unit), sizes (M), sizes (A), 1e-11);
  e = flipud (d);
  holds (at ('pair eig', unit), sizes (d .* A .* e', d .* B .* e'), sizes (A, B), 1e-10);
  holds (at ('polyeig', unit), sort (abs (polyeig (A * unit, C, B / unit))) / unit, ...
         sort (abs (polyeig (A, C, B))), 1e-9);
end
