any ([]), all ([]), any (zeros (0, 3)), all (zeros (3, 0)), any (NaN), all ([1 NaN]), any ([0 0; 0 1], 2), all (ones (2, 1, 2), 3)
x = true (1, 500); all (x), x(400) = false; all (x), any (! x)
