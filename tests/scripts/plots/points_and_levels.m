% Single points, contours on held axes, and what legends and pies give back.
figure('visible', 'off');
disp(get(plot(1, 2), 'marker')); disp(get(plot(1, 2, 'r'), 'marker')); disp(get(plot(1, 2, 'r-'), 'marker'))
disp(get(plot3(1, 2, 3), 'marker')); disp(get(line(1, 2), 'marker')); disp(get(plot(1:2), 'marker'))
h = plot(1, 1:3); disp(numel(h)); disp(get(h(2), 'marker')); disp(get(h(2), 'ydata')); disp(numel(plot(1:3, 1)))
[a, b] = meshgrid(-5:12);
clf; plot(1:3, 'x'); hold on; contour(a, b, a + b); disp(axis)
clf; plot(1:3); axis([0 2 0 2]); hold on; contourf(a, b, a + b); disp(axis)
clf; [c, h] = contour(peaks(20), 4); disp(get(h, 'levellist')); disp(c(1)); disp(caxis)
clf; disp(get(pie([.2 .3]), 'type')'); disp(get(pie3([1 2]), 'type')')
clf; plot(magic(2)); [h, o, p, s] = legend('a', 'b');
disp([size(o), size(p), size(s), size(get(h, 'string'))]); disp(get(o(3), 'string')); disp(get(o(2), 'type'))
