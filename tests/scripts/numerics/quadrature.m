printf ('%.6f\n', integral (@log, 0, 1), integral (@(x) 1 ./ (1 + x .^ 2), -Inf, Inf), quad (@(x) x * sin (x), 0, pi), quadgk (@(x) abs (x), -1, 2), integral (@(x) x, 2, 2));
printf ('%.6f\n', imag (quadgk (@(z) 1 ./ z, 1, 1, 'Waypoints', [1i -1 -1i])), integral2 (@(x, y) x + y, 0, 1, 0, @(x) 1 - x), triplequad (@(x, y, z) x * y * z, 0, 1, 0, 1, 0, 2));
