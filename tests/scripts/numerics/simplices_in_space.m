P = [0 0 0; 4 0 0; 0 4 0; 0 0 4; 1 1 1; 5 5 6];
T = sortrows (sort (delaunay (P), 2))
disp (sortrows (sort (delaunayn ([3; 1; 2]), 2)))
[k, weights] = tsearchn (P, T, [1 0.5 0.25; -1 0 0])
disp (griddatan (P, P * [1; 2; 3], [1 0.5 0.25; 2 2 2; 9 9 9])')
[V, C] = voronoin ([0 0; 2 0; 0 2; 2 2; 1 1]);
disp (sortrows (round (V(C{5}, :))) + 0)
disp (cellfun (@numel, C)')
