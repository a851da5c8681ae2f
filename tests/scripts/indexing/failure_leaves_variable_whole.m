v = [1 2 3]; s.a = v;
try, v([1 9]) = [1 2 3]; catch err, disp(err.message), end
try, s.b(0) = 1; catch err, disp(err.identifier), end
try, s.a(2, :) = [1 2]; catch err, disp(err.message), end
try, v(1.5), catch err, disp(err.message), end
try, v(2, 1), catch err, disp(err.message), end
v
s
huge = 1:1e13;
try, huge(2) = []; catch err, disp(err.identifier), end
