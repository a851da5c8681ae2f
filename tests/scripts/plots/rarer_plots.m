% The data behind the less common plots, application data and copies.
figure('visible', 'off');
[x, y] = gplot([0 1 1; 1 0 0; 0 0 0], [0 0; 1 2; 3 4]); disp([x y]')
h = meshz(magic(3)); disp(get(h, 'zdata')); disp(get(h, 'cdata'))
h = ribbon([1 2; 3 4; 5 7]); disp([get(h(2), 'xdata'), get(h(2), 'ydata'), get(h(2), 'zdata')])
clf; h = pareto([1 50 30 2 17]); disp(get(h(1), 'ydata')(:)'); disp(get(h(2), 'ydata')); disp(get(gca, 'xticklabel')')
clf; [h, ax, whole, bars] = plotmatrix([1 2 3; 4 5 6]); disp(cell2mat(get(h, 'ydata'))'); disp([numel(ax), numel(bars)])
clf; [x, y, z] = meshgrid(1:3, 1:4, 1:5); h = slice(x, y, z, x + 10 * y + 100 * z, 1.5, 2, [2 3]);
disp(size(h)); disp(get(h(1), 'cdata')); disp(get(h(3), 'cdata')); disp(get(h(4), 'cdata'))
[x, y] = meshgrid(0:3); s = stream2(x, y, 1 + 0 * x, 0.5 + 0 * x, [0 9], [0 0]); disp(size(s{1})); disp(s{1}(end, :)); disp(s{2})
clf; h = streamline(x, y, 1.5 - y, x - 1.5, 2.5, 1.5, [0.1 20]); printf('%.3f\n', get(h, 'xdata')(end))
[vx, vy] = voronoi([0 1 0 1.2 .5], [0 0 1 1 .4]); disp(size(vx)); disp(unique(round(1e3 * vx(abs(vx - 0.5) < 1 & abs(vy - 0.5) < 1)))')
disp(brighten([.2 .4 .6], 0.5)); colormap([.2 .4 .6]); brighten(-0.5); disp(colormap)
disp(getappdata(0, 'a')); setappdata(0, 'a', 1, 'b', {2}); disp(getappdata(0).b); rmappdata(0, 'a'); disp(isappdata(0, 'a'))
setappdata(gca, 'kept', 3); h = plot([4 9], 'r'); disp(getappdata(gca, 'kept'))
c = copyobj(h, axes()); set(c, 'ydata', [1 2]); disp([get(h, 'ydata'), get(c, 'ydata'), get(c, 'color')]); disp(get(c, 'parent') == gca)
