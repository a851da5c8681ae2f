% A root or a minimum in tiny units is found from a start near 1.
[h, ~, flag] = fsolve(@(h) h ^ 2 - 1e-14, 1);
printf('%.4g %d\n', h, flag);
printf('%.4g %.4g\n', fsolve(@(v) [v(1) * v(2) - 2e-14; v(1) - 2 * v(2)], [1; 1]));
printf('%.4g %.4g\n', fsolve(@(x) [x' * x - 4e-24; x(1) - x(2)], [1e-12; 2e-12]));
printf('%.4g\n', fzero(@(t) exp(-t / 1e-20) - 0.5, [0 1]));
printf('%.4g\n', fminbnd(@(r) (1e-10 / r) ^ 12 - 2 * (1e-10 / r) ^ 6, 0, 1));
printf('%.4g\n', fminbnd(@(x) (x + 1e-12) ^ 2, -1, 0));

% A minimum at the end itself stays where Octave puts it.
printf('%.4g\n', fminbnd(@(x) x, 0, 1));
