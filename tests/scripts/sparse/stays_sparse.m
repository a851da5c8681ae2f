% Sorting, padding and measuring work on the entries, and agree with the full matrix.
S = sparse ([0 -2 0 NaN; 3 0 0 1; -1 5 0 0]);
calls = {@sort, @(A) sort (A, 2), @(A) sort (A, 'descend'), @(A) sort (A > 0), @unique, @vecnorm, ...
         @(A) vecnorm (A, 1, 2), @(A) postpad (A, 5), @(A) postpad (A, 2, 0, 2), @(A) prepad (A, 2), ...
         @(A) prepad (A, 6, 0, 2), @(A) toeplitz (A(:, 1)), @(A) toeplitz (A(3, :), A(3, 1:3))};
for f = calls
  printf ('%d%d ', issparse (f{1} (S)), isequaln (full (f{1} (S)), f{1} (full (S))));
end
printf ('\n');
