% A property with a size or a class starts as zeros of them, and its default is converted.
s = Sensor ();
printf ('%s %s %s %s\n', mat2str (s.gain), class (s.label), mat2str (size (s.label)), mat2str (s.readings));
try, s.readings(2) = Inf; catch, disp ('refused'); end
s.readings(2) = 5;
disp (mat2str (s.readings))
