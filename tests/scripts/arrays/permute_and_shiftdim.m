A = reshape (1:12, 2, 3, 2);
permute (A, [2 3 1])
isequal (ipermute (permute (A, [3 1 2]), [3 1 2]), A)
size (shiftdim (A, 2)), size (shiftdim (A, -2)), pagetranspose (A)(:, :, 2)
try, permute (A, [1 1 2]), catch e, disp (e.message), end
