disp (matches ({'ply', 'PLY', 'plywood'}, 'ply'))
disp (matches ('PLY', {'off', 'ply'}, 'IgnoreCase', true))
