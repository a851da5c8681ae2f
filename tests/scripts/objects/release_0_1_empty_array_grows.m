% Release 0.1.0 saved an empty array of objects without its class.
load release_0_1_empty_array.txt
disp (size (a))
a(end + 1) = Crate (2);
disp (class (a))
