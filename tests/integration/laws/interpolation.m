s = cumsum (0.5 + round (8 * rand (9, 1)) / 8); y = sin (s); q = s(1) + (1:7)' * 0.75;
u = round (1024 * rand (30, 1)) / 128; v = round (1024 * rand (30, 1)) / 128; w = sin (u) + v;
table = rand (9); uq = [3; 4; 5]; vq = [4; 3.5; 5]; corners = convhull (u, v);
% Each row has the unit and the origin of the points, and the unit of the values.
for c = [1e-30 0 1e30; 1e30 0 1e-30; 1e-15 0 1e-15; 1 2020 1; 1 739000 1; 1 1.7e9 1]'
  T = @(s) c(2) + c(1) * s; gain = c(3);
  for method = {'linear', 'pchip', 'spline', 'makima', 'v5cubic'}
    holds (at (method{1}, c), interp1 (T (s), gain * y, T (q), method{1}) / gain, ...
           interp1 (s, y, q, method{1}), 1e-9);
  end
  for method = {'linear', 'cubic', 'spline'}
    holds (at (['interp2 ', method{1}], c), ...
           interp2 (T (1:9), 1:9, gain * table, T (uq), vq, method{1}) / gain, ...
           interp2 (1:9, 1:9, table, uq, vq, method{1}), 1e-9);
  end
  for method = {'linear', 'cubic', 'nearest'}
    holds (at (['griddata ', method{1}], c), ...
           griddata (T (u), T (v), gain * w, T (uq), T (vq), method{1}) / gain, ...
           griddata (u, v, w, uq, vq, method{1}), 1e-6);
  end
  holds (at ('splinefit', c), ppval (splinefit (T (u), gain * w, T ([0 4 8])), T (uq)) / gain, ...
         ppval (splinefit (u, w, [0 4 8]), uq), 1e-8);
  holds (at ('smooth', c), smooth (T (s), gain * y, 5, 'loess') / gain, ...
         smooth (s, y, 5, 'loess'), 1e-8);
  holds (at ('trapz', c), trapz (T (s), y) / c(1), trapz (s, y), 1e-9);
  holds (at ('gradient', c), gradient (y, T (s)) * c(1), gradient (y, s), 1e-9);
  holds (at ('convhull', c), convhull (T (u), gain * v), corners, 0);
  triangles = @(u, v) sortrows (sort (delaunay (u, v), 2));
  holds (at ('delaunay', c), triangles (T (u), T (v)), triangles (u, v), 0);
  holds (at ('polyarea', c), polyarea (T (u(corners)), T (v(corners))) / c(1) ^ 2, ...
         polyarea (u(corners), v(corners)), 1e-12);
  holds (at ('inpolygon', c), inpolygon (T (uq), T (vq), T (u), T (v)), ...
         inpolygon (uq, vq, u, v), 0);
end
for unit = [1e-30 1e-9 1e9 1e30]
  [r, p] = residue (unit ^ 2, poly (-unit * [1 2 4])); [r0, p0] = residue (1, poly (-[1 2 4]));
  holds (at ('residue', unit), [r, p / unit], [r0, p0], 1e-9);
end
