a = 2; b = 3; v = [1 2];
disp([a -b]), disp([a - b]), disp([a-b]), disp([v' v']), disp([a ~b])
disp([1, 2, ... the rest is ignored
      % and so is this line
      3])
c = {@(x) x +1, 'text' v'};
disp(size(c))
