A = reshape (1:8, 2, 2, 2);
disp ([sum(A, 'all'), max(A, [], 'all'), prod([1 2; 3 4], 'all'), any(A > 7, 'all')])
disp (sum (A, [1 3])), disp (sum ([1 NaN 2], 'omitnan')), disp (cumsum (1:3, 'reverse'))
[v, i] = maxk ([3 NaN 9 1], 2); disp ([v i]), disp (mink ([4 2; 1 5; 3 0], 1))
