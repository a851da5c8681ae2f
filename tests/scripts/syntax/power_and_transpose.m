a = 2; v = [1 2];
disp(-a^2), disp(2^-a), disp(a^3^2), disp(v.^2'), disp(1./v), disp(!a == 0), disp(-1:a+1)
