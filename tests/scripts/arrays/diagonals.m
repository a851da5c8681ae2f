eye (2, 3), eye (2, 'int8'), diag ([1 2], -1), diag (magic (4), 2), diag (ones (2), 5), diag ([1 2], 3, 2), diag ([])
tril (magic (4), -1), triu (magic (3) > 4), triu (magic (3), 1, 'pack'), vech (magic (3))'
blkdiag ([1 2], [], [3; 4])
