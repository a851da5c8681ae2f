% What Octave lacks or refuses: box plots, pole-zero plots, short words and the parts of an axes.
h = boxplot([1 2 3 4 30; 2 4 6 8 NaN]'); disp(size(h)); disp(h(5, 2).YData); disp(h(1, 1).YData); disp(h(7, 1).YData)
h = boxplot([1 5 2 7 3 9], {'b', 'a', 'b', 'a', 'b', 'a'}, 'Orientation', 'horizontal'); disp(yticklabels'); disp(h(6, 2).XData)
boxplot(1:4, [7 3 7 3]); disp(xticklabels'); disp(numel(findobj(gca, 'Tag', 'Median')))
[z, p] = zplane([1 -2 1], [1 0.5]); disp(z.XData); disp(p.XData); disp(findobj(gca, 'type', 'text').String)
[z, p] = zplane([1i; -1i], 0.5); disp(z.YData); disp(p.XData)
disp(bar(magic(3), 'stack')(1).BarLayout); disp(bar(magic(3), 'group')(1).BarLayout)
disp(legend('a', 'Location', 'NW').Location); disp(legend('a', 'Location', 'seo').Location); disp(colorbar('SO').Location)
h = plot(magic(3)); set(get(get(h(2), 'Annotation'), 'LegendInformation'), 'IconDisplayStyle', 'off');
legend('first', 'third'); disp(h(3).DisplayName)
h(1).Annotation.LegendInformation.IconDisplayStyle = 'off'; disp(get(legend, 'String'))
ax = gca; ax.FontSize = 8; ax.XAxis.FontSize = 12; disp([ax.XAxis.FontSize, ax.YAxis.FontSize, ax.FontSize])
comet([3 1 2]); disp(get(get(gca, 'Children'), 'YData'))
frames = struct('cdata', {uint8(ones(2, 2, 3)), uint8(2 * ones(2, 2, 3))}, 'colormap', []);
movie(frames); disp(get(gca, 'Children').CData(1)); movie(frames, -1); disp(get(gca, 'Children').CData(1))
for call = {'boxplot(1:3, [1 2])', 'boxplot(1:3, "Jitter", 1)', 'copyobj(gca, gca)', 'movie(frames, [1 3])', ...
            'pareto([1 -1])', 'slice(magic(3), 1, 1, 1)', 'gplot(ones(3), [0 0])', 'gtext(1)'}
  try, eval(call{1}); catch failure, disp(failure.message); end
end
