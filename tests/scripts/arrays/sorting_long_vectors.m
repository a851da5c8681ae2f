x = mod ((1:5000) * 7919, 1013) / 8 - 60;
[s, i] = sort (x);
disp ([issorted(s), isequal(s, x(i)), all(diff (i)(diff (s) == 0) > 0)]), i(1:8)
[~, i] = sort (x, 'descend'); i(1:8)
