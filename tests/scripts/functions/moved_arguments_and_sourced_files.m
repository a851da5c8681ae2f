% A script that a function runs among its caller's variables sees the one being replaced.
1;
function a = step (a)
  source ('show.txt', 'caller');
  a += 1;
end
file = fopen ('show.txt', 'w');
fputs (file, "disp (s)\n");
fclose (file);
s = [1 2];
for k = 1:3
  s = step (s);
end
