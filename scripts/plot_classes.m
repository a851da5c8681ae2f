function plot_classes(points, is_positive)
  % Opens a figure with the positive points as crosses and the others as discs, and holds it.
  figure;
  hold on;
  plot(points(is_positive, 1), points(is_positive, 2), 'k+', 'LineWidth', 2, 'MarkerSize', 7);
  plot(points(~is_positive, 1), points(~is_positive, 2), 'ko', 'MarkerFaceColor', 'y', 'MarkerSize', 7);
end
