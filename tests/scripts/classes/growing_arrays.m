% The gaps in an array of objects take default objects, each its own.
a(4) = Slot(5);
a(1).x = 1;
a(2).x = 2;
disp([a(1).x a(2).x a(3).x a(4).x])
a(7) = Slot(9);
disp([a(5).x a(6).x a(7).x])
b(2, 2) = Slot(7);
disp([b(1).x b(2).x b(3).x b(4).x])
lone = Slot(3)
