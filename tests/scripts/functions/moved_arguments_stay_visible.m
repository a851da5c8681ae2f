% A variable that a call's result overwrites keeps its value wherever code can still read it.
1;
function s = put (s, k)
  s.x(k) = k;
  if k == 3, error ('three'); end
end
function [s, n] = grow (s, also)
  s(end + 1) = numel (also); n = numel (s);
end
function s = in_try ()
  s.x = 0;
  try
    for k = 1:3, s = put (s, k); end
  end
end
function s = in_eval ()
  s.x = 0;
  eval ('for k = 1:3, s = put (s, k); end', '');
end
function in_cleanup ()
  s.x = 0;
  unwind_protect
    for k = 1:3, s = put (s, k); end
  unwind_protect_cleanup
    disp (s.x)
  end_unwind_protect
end
disp (in_try ().x); disp (in_eval ().x);
try, in_cleanup (); end
v = []; c = {[], []}; t.a = [];
for k = 1:4
  earlier = v; [v, n] = grow (v, v); c{2} = grow (c{2}, c); copy = t; t.a = grow (t.a, t);
end
printf ('%s ', mat2str (earlier), mat2str (v), mat2str (c{2}), mat2str (copy.a), mat2str (t.a)); disp (n)
code = 'code';
for k = 1:3, code = eval (code); end
disp (code)
