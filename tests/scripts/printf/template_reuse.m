printf('%d and %d\n', 1:3); printf('\n');
printf('%s=%d;', 'a', 1, 'bc', 2); printf('\n');
printf('[%s][%d]\n', '', []);
printf('%s\n', [72 105]); printf('%d ', 'ab'); printf('\n');
