% A function whose name is computed may still read the variable that is being replaced.
1;
function a = step (a, k)
  if k == 3
    a += feval (['late_' 'reader']);
  end
end
file = fopen (['late_' 'reader.m'], 'w');
fputs (file, ["function r = late_" "reader ()\n r = sum (eval" "in ('base', 's.a'));\nend\n"]);
fclose (file);
rehash;
s.a = [1 2];
for k = 1:3
  s.a = step (s.a, k);
end
disp (s.a)
