% A peak near zero is found however wide the range. The reference gives 0 for some of these.
bell = @(x) exp(-x .^ 2);
printf('%.8f\n', [quadgk(bell, -1e4, 1e4), integral(bell, 1e6, -3e5), quad(bell, -1e5, 1e5)] / sqrt(pi))
