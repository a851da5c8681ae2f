trapz ([1 2; 3 4], 2), trapz (0.5, [1 2 3]), cumtrapz ([0 1 3], [1 1 2]), trapz ([]), gradient ([1 4 9], [0 1 3]), del2 (magic (4))
[dx, dy] = gradient ([1 2; 4 8], 2, 4)
[x, y] = meshgrid (0:2); divergence (x, y, x .^ 2, y), curl (x, y, -y, x .* y)
