% Answers that follow from the definitions, where Octave's differ.
printf ('%d\n', factorial (18));
disp (2 ^ [1 2; 0 1])
disp (accumarray ([2; 2; 4], [1; 5; 3], [], @max, -1)')
disp ([diff([1 2; 3 5], 2), lcm(-4, 6)])
[t, y] = ode45 (@(t, y) [y(2); -y(1)], [0 1], [0 1], odeset ('Mass', [2 0; 0 2])); printf ('%.5f\n', y(end, 1));
printf ('%.6f\n', integral (@(x) 1 / x, 1, 2));
