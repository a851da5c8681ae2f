[t, y] = ode45 (@(t, y) [y(2); 5 * (1 - y(1)^2) * y(2) - y(1)], [0 20], [2 0]); printf ('%d %.6f %.6f\n', numel (t), t(30), y(end, 1));
[t, y] = ode23 (@(t, y) [y(2); -9 * y(1)], [0 5], [1 0]); printf ('%d %.6f\n', numel (t), y(end, 1));
[t, y] = ode45 (@(t, y, rate) -rate * y, 0:0.5:2, 1, odeset (), 2); printf ('%.5f ', y); printf ('\n');
