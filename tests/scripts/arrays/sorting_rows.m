[s, i] = sortrows ([2 1; NaN 0; 2 0; 1 5], [-1 2])
sortrows (['b2'; 'a9'; 'b1']), sortrows ({'x', 'b'; 'x', 'a'})
