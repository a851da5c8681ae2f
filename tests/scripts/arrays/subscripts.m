sub2ind ([3 4 2], [1 3], [2 4], [1 2]), [i, j] = ind2sub ([2 3 2], [3 12])
try, sub2ind ([2 2], 3, 1), catch e, disp (e.message), end
try, sub2ind ([2 2], [1 2], 1), catch e, disp (e.message), end
