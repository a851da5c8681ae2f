A = sparse ([1 1 2 3 3 4 5 5 6], [2 4 1 3 6 4 5 3 6], 1:9);
printf ('%d %d\n', sprank (A), sprank (A(:, [1 3 3 6 5 5])));
[p, q, r, s] = dmperm (sparse ([1 1 0 0; 0 0 1 0; 0 0 1 0; 0 0 0 0]))
rand ('state', 1);
for trial = 1:30
  B = sparse (rand (randi (12), randi (12)) < 0.2);
  [p, q, r, s] = dmperm (double (B));
  assert (sort (p), 1:rows (B));
  assert (sort (q), 1:columns (B));
  for k = 1:numel (r) - 1
    assert (nnz (B(p(r(k + 1):end), q(s(k):s(k + 1) - 1))), 0);
  end
  printf ('%d/%d ', sprank (double (B)), numel (r));
end
disp ('')
S = A + A' + 20 * speye (6);
[parent, order] = etree (S)
disp (etree (A, 'col'))
[count, height, ~, order, R] = symbfact (S);
disp ([count(:)', height, order(:)', isequal(R, chol (S) ~= 0)])
disp (symbfact (A, 'col')(:)')
disp (full (spaugment (sparse ([1 2]), 3)))
[L, U, P, Q, R] = lu (S);
disp (full (diag (R))')
disp (norm (P * (R \ S) * Q - L * U, 1) < 1e-14)
[x, flag] = pcr (diag ([-2 -1 1 3]), ones (4, 1));
printf ('%.4f ', x, flag); disp ('')
