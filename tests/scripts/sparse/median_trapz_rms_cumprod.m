% median, trapz, rms and cumprod work on the stored entries, and agree with the full matrix.
S = sparse([1 0 3 -1; 2 0 4 -2; -2 5 0 -7; 0 6 1 0; 4 0 0 -3]);
for f = {@median, @(x) median(x, 2), @(x) median(x, 'all'), @(x) median(x > 0), @rms, ...
         @(x) rms(1i * x, 2), @trapz, @(x) trapz(1i * x, 2), @(x) trapz([0 1 3 4 8], x), ...
         @(x) trapz(0.5, x, 2), @cumprod, @(x) cumprod(1i * x, 2), @(x) cumprod(x, 'reverse')}
  printf('%d', isequal(f{1}(S), f{1}(full(S))));
end
printf('\n%g\n', median(sparse([0 NaN 0])));
S = 2 * speye(1e5);
printf('%g %g %.4f %g\n', nnz(median(S)), full(sum(trapz(S))), rms(S)(1), nnz(cumprod(S)));
printf('%g\n', sum(trapz(1:1e5, S, 2)));
