% A function that looks at its caller's variables finds the one that its result will replace.
1;
function x = bump (x)
  x(end + 1) = numel (evalin ('caller', 'x'));
  printf ('%s ', inputname (1));
end
x = [];
for k = 1:4, x = bump (x); end
disp (x)
