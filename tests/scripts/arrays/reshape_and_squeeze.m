reshape (1:6, [], 2)
reshape ({1, 'a'; 2, 'b'}, 1, 4)
size (squeeze (ones (1, 1, 3))), size (squeeze (ones (2, 1, 3))), size (vec (ones (2), 3))
s = reshape (struct ('a', {1, 2, 3, 4}), 2, 2); s(1, 2).a
try, reshape (1:4, 3, 2), catch e, disp (e.message), end
try, reshape (1:4, [], []), catch e, disp (e.message), end
