if (1) disp('if'), end
for (k = 1:2) disp(k), endfor
k = 2; while (k--) disp(k), endwhile
switch 'x' case {'w' 'x'} disp('case'), otherwise disp('no'), endswitch
try error('oops'); catch problem, disp(problem.message), end_try_catch
do k++; until k > 2, disp(k)
