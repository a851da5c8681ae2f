% Monte Carlo studies: pi, an integral, birthdays, a random walk and a bootstrap.
clear; close all; clc
rng(2024);

%% Darts
fprintf('%8s %10s %10s\n', 'Darts', 'Estimate', 'Error');
for n = 10 .^ (2:4)
    darts = rand(n, 2);
    estimate = 4 * mean(hypot(darts(:, 1), darts(:, 2)) <= 1);
    fprintf('%8d %10.5f %10.2e\n', n, estimate, abs(estimate - pi));
end

%% An integral, with two ways to reduce the variance
f = @(x) exp(-x .^ 2);
truth = sqrt(pi) / 2 * erf(1);
n = 2000;
u = rand(n, 1);
C = cov([f(u) u]);
samples.plain = f(u);
samples.antithetic = (f(u) + f(1 - u)) / 2;
samples.control = f(u) - C(1, 2) / C(2, 2) * (u - 0.5);
fprintf('\nThe integral is %.6f\n', truth);
for name = fieldnames(samples)'
    s = samples.(name{1});
    fprintf('  %-11s %.6f +/- %.6f\n', [name{1} ':'], mean(s), 1.96 * std(s) / sqrt(n));
end
variances = structfun(@var, samples)'

%% Shared birthdays
groups = [10 23 40];
trials = 300;
seen = zeros(size(groups));
for g = 1:length(groups)
    days = sort(randi(365, trials, groups(g)), 2);
    seen(g) = mean(any(diff(days, 1, 2) == 0, 2));
end
theory = arrayfun(@(k) 1 - prod((365 - (0:k - 1)) / 365), groups);
disp('    People  Simulated     Theory');
disp([groups; seen; theory]');

%% The gambler's ruin
start = 3; goal = 10; p = 0.48;
games = 300;
lengths = zeros(1, games);
wins = 0;
for game = 1:games
    money = start;
    while money > 0 && money < goal
        money = money + 2 * (rand < p) - 1;
        lengths(game) = lengths(game) + 1;
    end
    wins = wins + (money == goal);
end
ratio = (1 - p) / p;
fprintf('The gambler wins %.3f of the games; theory says %.3f\n', wins / games, (1 - ratio^start) / (1 - ratio^goal));
fprintf('Length of a game: mean %.1f, median %g, mode %d, longest %d\n', ...
        mean(lengths), median(lengths), mode(lengths), max(lengths));

%% A bootstrap interval for the mean of skewed data
waits = -5 * log(rand(40, 1));
means = mean(waits(randi(numel(waits), numel(waits), 500)));
interval = prctile(means, [2.5 97.5]);
disp(['Mean wait ', num2str(mean(waits)), ', 95% interval [', num2str(interval, '%.2f  '), ']']);
fprintf('Skewness: %.3f in the data, %.3f in the means\n', skewness(waits), skewness(means));
[counts, centres] = hist(means, 8);
for k = 1:numel(counts)
    fprintf('%5.2f | %s\n', centres(k), repmat('*', 1, ceil(counts(k) / 5)));
end

%% Figures
figure;
subplot(2, 2, 1);
inside = sum(darts(1:1000, :) .^ 2, 2) <= 1;
plot(darts(inside, 1), darts(inside, 2), '.', darts(find(~inside), 1), darts(find(~inside), 2), '.');
axis square; title('Darts');
subplot(2, 2, 2);
semilogx(1:n, cumsum([samples.plain samples.antithetic]) ./ (1:n)');
legend('Plain', 'Antithetic'); title('Running estimate');
subplot(2, 2, 3);
bar(groups, [seen; theory]'); title('Shared birthdays');
subplot(2, 2, 4);
bar(centres, counts, 1); title('Bootstrap means');
