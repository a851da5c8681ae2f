x = [1 2 4 7]; y = [1 4 2 8];
for method = {'linear', 'nearest', 'previous', 'next', 'pchip', 'spline'}, disp (interp1 (x, y, [1 1.5 3.1 7 8], method{1}, 'extrap')), end
interp1 (x, y, [0 3]), interp1 (fliplr (x), fliplr (y), 3), interp1 (x, [y; 2 * y]', [1.5 3]), interp1 ([1 2 2 3], [0 1 4 2], 2, 'left'), interpft ([1 2 4], 4)
