% Which results are sparse, and of what class.
S = sparse([1 0 2; 0 3 0; 4 0 5]); F = magic(3); D = 2 * eye(3); P = eye(3)(:, [2 1 3]); s = sparse(2); L = S > 1;
pairs = {S, S; S, F; F, S; S, 2; 2, S; S, D; D, S; S, P; P, S; s, F; s, 2; 2, s; s, S; L, L; L, true; S, 1i};
warning('off', 'all');
for k = 1:rows(pairs)
  for f = {@plus, @minus, @times, @rdivide, @ldivide, @power, @mtimes, @mrdivide, @mldivide, @eq, @lt, @and, @or}
    try
      r = f{1}(pairs{k, :});
      printf('%s%s ', 'fS'(issparse(r) + 1), class(r)(1));
    catch
      printf('-- ');
    end
  end
  printf('\n');
end
for f = {@abs, @cos, @isnan, @sum, @mean, @any, @max, @cumsum, @sort, @diag, @tril, @trace, @fliplr, @diff, @inv, ...
         @det, @norm, @find, @nonzeros, @median, @unique, @expm, @(S) S ^ 2, @(S) S ^ 0.5, @(S) S .^ 0, @(S) !S, ...
         @(S) S(2), @(S) [S, F], @(S) repmat(S, 2), @(S) kron(F, S), @(S) mod(S, 2), @(S) max(S, F)}
  printf('%d', issparse(f{1}(S)));
end
printf('\n');
disp(full(S * NaN)), disp(full(S / 0))
F(1, :) = S(2, :); Z(2) = S(1); disp([issparse(F), issparse(Z)])
disp(typeinfo(S * 1i)), disp(typeinfo(S * 1i * 1i)), disp(typeinfo(L)), disp(typeinfo(L + L))
