h = plot(1:3, 'r'); hold on
disp(get(plot(1:3), 'color')); disp(get(plot(1:3), 'color'))
h = plot(1:3, 'k+'); disp(get(h, 'linestyle')); disp(get(h, 'marker'))
h = plot(1:3, 'g-.d;walk;'); disp(get(h, {'linestyle', 'marker', 'displayname'}))
hold off
disp(size(plot(magic(4)))); disp(size(plot(1:3, ones(2, 3)))); disp(size(plot([])))
h = plot([1+2i 3+4i]); disp([get(h, 'xdata'); get(h, 'ydata')])
set(h, 'Color', 'magenta', 'LINEWIDTH', 3); disp(get(h, 'color')); disp(get(h, 'linewidth'))
