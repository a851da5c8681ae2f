disp(func2str(@(x, ~) x(1,:).a{end}'+1.50e3))
disp(func2str(@(x) [x(1) -x(2);f(g(1)),~x]))
disp(func2str(@(x) @(y) {x,"a\n",'b'}))
