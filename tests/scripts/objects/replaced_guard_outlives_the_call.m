% In c = f (c), the old value of c lives until the assignment.
1;
function c = renew (c, k)
  c = onCleanup (@() printf ('release %d\n', k));
  printf ('got %d\n', k);
end
c = [];
for k = 1:3
  c = renew (c, k);
end
clear c
