A = reshape (1:12, 2, 3, 2);
B = reshape (1:6, 2, 1, 1, 3);
C = pagemtimes (A, 'transpose', B, 'none');
disp (size (C))
disp (isequal (C(:, :, 2, 3), A(:, :, 2)' * B(:, :, 1, 3)))
disp (isequal (pagemtimes (A, cat (3, 2, 3)), A .* cat (3, 2, 3)))
try, pagemtimes (A, ones (3, 1, 3)); catch e, disp (e.message), end
