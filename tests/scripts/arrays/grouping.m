accumarray ([1 1; 2 3; 1 1], [1 2 3]), accumarray ([1; 3], 1, [1 4]), accumarray ([2; 2; 4], [1; 5; 3], [], @mean, -1), accumarray ([1; 3; 3], [2; 5; 4], [], @max)
accumarray ([1; 1; 3], [4; 5; 6], [], @(x) {x'}), accumarray ([1; 3], [true; false], [], @any), accumarray ({[1 2], [2 1]}, 7)
accumdim ([2 1 2], [1 2 3; 4 5 6], 2)
bsxfun (@(a, b) a * 10 + b, [1 2], [1; 2; 3])
