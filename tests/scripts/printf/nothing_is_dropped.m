printf('%s %s\n', 3.5, 20320);
printf('%g %g\n', 1 + 2i);
printf('%d\n', intmax('uint64'));
