[in, on] = inpolygon ([0 0.5 2], [0 0.5 0], [0 1 1 0], [0 0 1 1])
convhull ([0 1 1 0 0.5], [0 0 1 1 0.5])', sortrows (sort (delaunay ([0 1 1 0 0.5], [0 0 1 1 0.5]), 2)), polyarea ([0 2 2 0], [0 0 3 3])
