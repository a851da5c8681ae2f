postpad ([1 2; 3 4], 3, 9, 2), prepad ('ab', 4, '-'), prepad (1:5, 2), resize (int8 ([1 2; 3 4]), [1 3])
[failed, a, b] = common_size ([1 2], 7)
