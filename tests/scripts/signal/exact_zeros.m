fft (ones (1, 6)), fft (ones (1, 10)), fft (ones (1, 12))
disp (all (arrayfun (@(n) nnz (fft (0.1 * ones (1, n))), 2:255) == 1))
fft ([1 0 1 0 1 0])
find (fft ([1 1 1 0 0 0]) == 0)
find (fft ([ones(1, 4), zeros(1, 8)]) == 0)
disp ([nnz(fft2(ones(6, 5))), nnz(ifft(ones(1, 6)))])
% A bin that is merely tiny stays.
disp (nnz (fft ([1, 1, 1+4*eps])))
