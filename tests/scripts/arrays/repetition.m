repmat (int8 ([1; 2]), 1, 3), repmat ('ab', 2), repmat (true, 1, 2), repmat ([1 2], [1 1 2]), repmat (1, -1, 2)
size (repmat (struct ('a', 1), 2, 3))
repelem ([1; 2], 2), repelem ([1 2; 3 4], [2 0], 2), repelem ('ab', 2), repelems ([5 6], [2 1; 1 2])
