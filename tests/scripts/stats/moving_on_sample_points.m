x = [4 8 1 6 2 9];
for ends = {'fill', 'same', 'periodic', 0}
  disp (movfun (@sum, x, 1.2, 'SamplePoints', 0.25:0.25:1.5, 'Endpoints', ends{1}))
end
disp (movfun (@(w) [min(w); max(w)]', x, 3))
disp (class (movfun (@max, int8 (x), 3)))
[slices, centres, before, after, offsets, reach] = movslice (5, 3, [1 2 4 5 7]);
disp ([double(slices); offsets])
disp (double ([centres, 0, before, 0, after, 0, reach]))
