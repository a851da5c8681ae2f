a = [1 2 3]; b = a; c = {a}; s.v = a;
b(1) = 0; c{1}(2) = 0; s.v(3) = 0;
a = [a, 4];
disp(a); disp([b; c{1}; s.v]);
s.self = s;
s.v = [];
disp(s.self.v)
