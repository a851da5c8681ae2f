% The file that looks at the caller's variable is first loaded during the third call.
1;
function x = bump (x)
  x(end + 1) = 0;
  if numel (x) == 3, x(end) = count_in_base (); end
end
grown = [];
for k = 1:3, grown = bump (grown); end
disp (grown)
