m = containers.Map ({"a", "b"}, {1, 2});
try, reshape (m, 1, 2); catch, disp ("refused"), end
try, vec (containers.Map ()); catch, disp ("refused"), end
