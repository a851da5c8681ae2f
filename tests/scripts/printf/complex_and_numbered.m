% A complex number takes one conversion, which shows its real part.
printf('%g and %g\n', 1 + 2i, 7);
printf('%d,', [1+2i 3; 4 5i]); printf('\n');
disp(num2str([1+2i 3.5-4i], '%5.2f'));
% A conversion may name its argument.
printf('%2$5.1f|%1$s|%1$s\n', 'ab', 2);
try, sprintf('%1$d %d', 1, 2), catch err, disp(err.message); end
try, sprintf('%3$d', 1), catch err, disp(err.message); end
