inv ([4 7; 2 6]), inv (diag ([2 4])), inv (single (2)), imag (inv ([1 1i; 2 3])), inv ([]), [x, r] = inv ([1 2; 2 4])
det (magic (3)), det ([1 2; 2 4]), det (1e200 * eye (2) / 1e100), rcond (magic (3)), pinv ([1 2; 2 4]), cholinv ([2 1; 1 2])
try, inv ([1 2]), catch e, disp (e.message), end
