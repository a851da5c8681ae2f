% A surface with its contours below, and a colorbar.
[x, y, z] = peaks(41);
surfc(x, y, z); colorbar
xlabel('\theta_0'); ylabel('\theta_1'); zlabel('J(\theta)'); title('surfc');
