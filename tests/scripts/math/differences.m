diff ([1 4 9 16], 2), diff (magic (3), 1, 2), diff (uint8 ([3 1 4])), diff (1), diff ([1 2], 1, 1), diff ([1i 3])
