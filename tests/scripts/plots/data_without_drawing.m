[n, x] = hist([1 2 2 3 9], 4)
[n, x] = hist([1 1 1], 3)
[n, x] = hist([1 2; 2 3; 9 4], 3)
n = hist([1 1.5 2 2.5 3], [1 2 3])
n = hist([0 1 2 3 4 NaN], 2, 1)
[c, levels] = contourc(magic(3), 2); levels
contourc([0 0 0; 0 1 0; 0 0 0], [0.5 0.5])
contourc(1:3, 1:3, [1 2 3; 2 4 6; 3 6 9], [2.5 5])
[xb, yb] = bar([1 2])
[xs, ys] = stairs([1 2 4]); [xs ys]
[x, y, z] = cylinder([1 2], 3); x
disp(peaks(3))
for name = {'jet', 'hot', 'hsv', 'bone', 'pink', 'copper', 'ocean', 'rainbow', 'winter', 'prism', 'lines'}
  disp(mat2str(feval(name{1}, 9), 4))
end
