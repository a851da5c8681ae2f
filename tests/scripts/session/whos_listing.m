x = 1:5; longname = int8 (magic (3)); global g; g = "abc"; z = 1i; c = {1, 2};
whos
whos x
s = whos ("l*"); disp ({s.name, s.class}), disp ([s.size, s.bytes, s.global])
