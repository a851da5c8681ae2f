% A matrix as an image, a polar curve, a scatter coloured by value, and a curve in space.
subplot(2, 2, 1); imagesc(magic(9)); axis image; colorbar; title('imagesc');
t = linspace(0, 2 * pi, 400);
subplot(2, 2, 2); polar(t, cos(2 * t) .^ 2); title('polar');
k = 1:150;
subplot(2, 2, 3); scatter(sqrt(k) .* cos(2.4 * k), sqrt(k) .* sin(2.4 * k), 18, k, 'filled'); axis equal; title('scatter');
subplot(2, 2, 4); plot3(t .* cos(6 * t), t .* sin(6 * t), t); grid on; title('plot3');
