% k-means 聚类: k-means++ starts, the elbow curve, and silhouettes.
clear all; close all; clc;

function D = squared_distances(A, B)
    D = sum((permute(A, [1 3 2]) - permute(B, [3 1 2])) .^ 2, 3);
end

function C = spread_starts(X, K)
    % 离已有中心越远的点, 被选中的概率越大
    C = X(randi(size(X, 1)), :);
    while size(C, 1) < K
        d = min(squared_distances(X, C), [], 2);
        C(end + 1, :) = X(find(cumsum(d) / sum(d) >= rand, 1), :);
    end
end

function model = cluster(X, K)
    C = spread_starts(X, K);
    previous = [];
    for iteration = 1:50
        [d, idx] = min(squared_distances(X, C), [], 2);   % 分配
        if isequal(idx, previous), break; end
        for k = unique(idx)'
            C(k, :) = mean(X(idx == k, :), 1);            % 更新中心
        end
        previous = idx;
    end
    model = struct('centres', C, 'idx', idx, 'cost', sum(d), 'iterations', iteration);
end

%% 生成数据 (four clouds)
rand('state', 11);
truth = [1 1; 5 2; 3 6; 8 7];
counts = [20 25 15 20];
n = sum(counts);
noise = sqrt(-2 * log(rand(n, 2))) .* cos(2 * pi * rand(n, 2));
X = repelem(truth, counts, 1) + 0.6 * noise;
X = X(randperm(n), :);

%% 肘部法则 (the best of three starts for each K)
for K = 1:6
    tries = arrayfun(@(t) cluster(X, K), 1:3);
    [~, best] = min([tries.cost]);
    models(K) = tries(best);
    fprintf('K = %d: cost %8.3f after %d iterations\n', K, models(K).cost, models(K).iterations);
end

%% 轮廓系数 (silhouettes)
D = sqrt(squared_distances(X, X));
score = zeros(1, 6);
for K = 2:6
    member = models(K).idx == 1:K;
    average = (D * member) ./ max(sum(member) - member, 1);
    own = sum(average .* member, 2);
    average(member) = Inf;
    other = min(average, [], 2);
    score(K) = mean((other - own) ./ max(own, other));
end
score
[~, K] = max(score);
disp(['Best K = ' num2str(K) ', silhouette ' num2str(score(K), 3)]);
[centres, order] = sortrows(models(K).centres)
sizes = histc(models(K).idx, 1:K)';
fprintf('Cluster sizes: %s\n', mat2str(sizes(order)));

%% 保存结果
file = [tempname() '.csv'];
csvwrite(file, [X models(K).idx]);
back = csvread(file);
delete(file);
fprintf('Saved and read back %d rows of %d columns\n', size(back));

%% 画图
figure;
subplot(1, 2, 1);
plot(1:6, [models.cost], 'o-'); grid on;
xlabel('K'); ylabel('Cost'); title('Elbow');
subplot(1, 2, 2); hold on;
markers = 'osd^v>';
for k = 1:K
    plot(X(models(K).idx == k, 1), X(models(K).idx == k, 2), markers(k));
end
plot(centres(:, 1), centres(:, 2), 'kx', 'MarkerSize', 12, 'LineWidth', 2);
title(sprintf('%d clusters', K));
hold off;
