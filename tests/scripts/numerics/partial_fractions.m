[r, p, k, e] = residue ([1 1 1], [1 -5 8 -4]); printf ('%.5f %.5f %d\n', [r p e]');
[r, p, k] = residue ([1 0 0 0], [1 2 5])
[b, a] = residue ([1 2], [1 2], [])
