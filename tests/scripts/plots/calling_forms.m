h = plot(1:3, 'G-O');
printf('%s %s\n', mat2str(get(h, 'Color')), get(h, 'Marker'));
title('Main', 'Second', 'Color', 'r');
printf('%s %s\n', get(get(gca, 'Title'), 'String'), get(get(gca, 'Subtitle'), 'String'));
yticks([1 2]); ytickformat('percentage');
disp(strjoin(yticklabels()', ' '));
h = polarplot([1 1 1]);
disp(round(get(h, 'XData')));
[x, ~, ~] = cylinder(gca, [1 2], 4);
disp(size(x));
for call = {'shading("flat", "x")', 'spy(eye(2), "Widht", 2)', 'tiledlayout(1, 2, "Spacing", "none")', ...
            'histcounts(1:3, "BinMethod", 3)', 'ytickformat("dollars")'}
  try, eval([call{1} ';']); disp('accepted'); catch, disp('refused'); end
end
