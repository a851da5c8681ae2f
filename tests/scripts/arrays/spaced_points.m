linspace (-1, 1, 5), linspace (0, 1, 1), linspace (0, 1, 0), linspace ([0; 1], 2, 3), logspace (0, 3, 4)
class (linspace (single (0), 1, 2))
x = linspace (-pi, pi, 101); isequal (x, -fliplr (x))
[a, b, c] = meshgrid (1:2, 3:5, 6:7); size (a), [a(2, 2, 2), b(2, 2, 2), c(2, 2, 2)]
[a, b] = ndgrid (1:2)
