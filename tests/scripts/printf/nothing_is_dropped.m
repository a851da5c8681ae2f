printf('%s %s\n', 3.5, 20320);
printf('%d\n', intmax('uint64'));
