1;
function set_in_caller(name)
  assignin('caller', name, evalin('caller', 'base_value') + 1);
end
function leave_early()
  eval('return');
  disp('not reached');
end
leave_early();
base_value = 4;
set_in_caller('made');
made
eval('z = made * 2');
eval('error(''no'')', 'disp(lasterr)');
text = evalc('made');
printf('[%s]\n', strtrim(text));
for k = 1:2, eval(sprintf('v%d = %d;', k, k * k)); end
disp(who('v*')')
