% The heat equation u_t = a u_xx on a rod with cold ends, by three schemes and by the method of lines.
% Then the steady temperature of a plate, by over-relaxation.
clear; close all; clc

function x = thomas(lower, middle, upper, rhs)
    n = length(rhs);
    for i = 2:n
        w = lower(i - 1) / middle(i - 1);
        middle(i) = middle(i) - w * upper(i - 1);
        rhs(i) = rhs(i) - w * rhs(i - 1);
    end
    x = rhs ./ middle;
    for i = n - 1:-1:1
        x(i) = (rhs(i) - upper(i) * x(i + 1)) / middle(i);
    end
end

function U = march(scheme, u0, r, steps)
    n = numel(u0);
    T = toeplitz([-2 1 zeros(1, n - 2)]);
    U = [u0 zeros(n, steps)];
    for k = 1:steps
        switch lower(scheme)
            case 'explicit'
                U(:, k + 1) = U(:, k) + r * diff([0; U(:, k); 0], 2);
            case 'implicit'
                side = -r * ones(n - 1, 1);
                U(:, k + 1) = thomas(side, (1 + 2 * r) * ones(n, 1), side, U(:, k));
            case {'crank-nicolson', 'cn'}
                U(:, k + 1) = (eye(n) - r / 2 * T) \ ((eye(n) + r / 2 * T) * U(:, k));
            otherwise
                error('heat:scheme', 'Unknown scheme "%s"', scheme);
        end
    end
end

a = 0.5; t_end = 0.1;
exact = @(x, t) exp(-a * pi^2 * t) .* sin(pi * x) + 0.5 * exp(-9 * a * pi^2 * t) .* sin(3 * pi * x);

%% Convergence as the grid is halved
schemes = {'Explicit', 'Implicit', 'Crank-Nicolson'};
cells = [8 16 32];
errors = zeros(numel(cells), numel(schemes));
for i = 1:numel(cells)
    h = 1 / cells(i);
    x = (h:h:1 - h)';
    steps = cells(i)^2 / 8;
    r = a * (t_end / steps) / h^2;
    for j = 1:numel(schemes)
        U = march(schemes{j}, exact(x, 0), r, steps);
        errors(i, j) = norm(U(:, end) - exact(x, t_end), inf);
    end
end
fprintf('%6s', 'Cells'); fprintf('%16s', schemes{:}); fprintf('\n%s\n', repmat('-', 1, 54));
fprintf('%6d%16.3e%16.3e%16.3e\n', [cells' errors]');
orders = log2(errors(1:end - 1, :) ./ errors(2:end, :))

%% The explicit scheme is stable only for r <= 1/2
spike = double(abs(x - 0.5) < h / 2);
for r = [0.4 0.5 0.6]
    V = march('explicit', spike, r, 60);
    fprintf('r = %.1f: largest value %g\n', r, max(abs(V(:, end))));
end

%% The method of lines
[~, W] = ode45(@(t, u) a / h^2 * diff([0; u; 0], 2), [0 t_end / 2 t_end], exact(x, 0), odeset('RelTol', 1e-6));
fprintf('Middle of the rod: %.4f by ode45, %.4f exactly\n', W(end, 16), exact(0.5, t_end));
fprintf('Heat left: %.2f%%\n', 100 * trapz([0; x; 1], [0; U(:, end); 0]) / integral(@(x) exact(x, 0), 0, 1));

%% A plate with one hot side
P = zeros(11); P(1, :) = 100;
omega = 2 / (1 + sin(pi / 10));
change = Inf; sweeps = 0;
while change > 1e-4
    old = P;
    for i = 2:10
        for j = 2:10
            P(i, j) = (1 - omega) * P(i, j) + omega / 4 * (P(i - 1, j) + P(i + 1, j) + P(i, j - 1) + P(i, j + 1));
        end
    end
    change = max(abs(P(:) - old(:)));
    sweeps = sweeps + 1;
end
fprintf('The plate settles in %d sweeps, with %.2f at its centre\n', sweeps, P(6, 6));

figure;
subplot(1, 2, 1);
surf(linspace(0, t_end, steps + 1), x, U); shading interp
xlabel('t'); ylabel('x'); zlabel('u'); title('Rod');
subplot(1, 2, 2);
contourf(flipud(P), 10); colorbar; axis square; title('Plate');
