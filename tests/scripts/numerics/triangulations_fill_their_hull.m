% The simplices have volume, and together that of the hull, also for grids and repeated points.
1;
function report (name, P)
  T = delaunayn (P);
  volumes = arrayfun (@(k) det (P(T(k, 2:end), :) - P(T(k, 1), :)), 1:rows (T));
  volumes /= factorial (columns (P));
  [facets, volume] = convhulln (P);
  printf ('%s: %d %d, %d points\n', name, all (volumes > 0), ...
          abs (sum (volumes) / volume - 1) < 1e-10, numel (unique (T)));
  if all (P(:) == round (P(:))), printf ('  %d on the hull\n', numel (unique (facets))); end
end
rand ('state', 3);
[x, y, z] = ndgrid (0:0.1:0.4);
lattice = [x(:), y(:), z(:)];
report ('grid', lattice);
report ('turned', lattice * orth ([1 2 3; 4 5 7; 2 9 1]));
report ('repeated', [lattice; lattice]);
report ('tiny', lattice * 1e-60);
report ('far', round (lattice * 10) + 1e9);
report ('cube', dec2bin (0:7) - '0');
report ('4-D grid', dec2base (0:80, 3) - '0');
report ('5-D cube', dec2bin (0:31) - '0');
report ('plane', dec2base (0:15, 4) - '0');
sphere_points = randn (60, 3);
report ('sphere', sphere_points ./ vecnorm (sphere_points, 2, 2));

% No point is inside the sphere through the corners of a simplex.
for n = 3:4
  P = rand (40, n);
  inside = 0;
  for corners = delaunayn (P)'
    edges = P(corners(2:end), :) - P(corners(1), :);
    offset = (edges \ sumsq (edges, 2))' / 2;
    inside += any (sumsq (P - P(corners(1), :) - offset, 2) < sumsq (offset) * (1 - 1e-9));
  end
  disp (inside)
end

% Triangles run clockwise from outside, so their signed volumes add up.
[k, volume] = convhull (x, y, z);
signed = sum (dot (lattice(k(:, 1), :), cross (lattice(k(:, 2), :), lattice(k(:, 3), :), 2), 2)) / 6;
printf ('%d %.4f %.4f\n', rows (k), volume, -signed);
try, convhulln ([0 0 0; 1 0 0; 0 1 0; 1 1 0]); catch e, disp (e.message), end
try, delaunayn (lattice, 'Qu'); catch e, disp (e.message), end
