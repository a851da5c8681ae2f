fall = @(t, y) [y(2); -10];
[t, y, te, ye, ie] = ode45 (fall, [0 5], [20; 0], odeset ('Events', @(t, y) deal ([y(1) - 15; y(1)], [0; 1], [-1; -1])));
printf ('%.6f %.4f %d\n', [te, ye(:, 2), ie]');
printf ('%.6f\n', t(end));
[t, y] = ode45 (@(t, y) 1i * y, [0 pi / 2], 1); printf ('%.4f\n', imag (y(end)));
[t, y] = ode15i (@(t, y, yp) [yp(1) + y(2); y(2) - y(1)], [0 1], [1; 1], [-1; -1], odeset ('RelTol', 1e-6)); printf ('%.4f\n', y(end, 1));
