%% 作业一：多元线性回归与正则化
clear; clc; close all;
format short

function [Xn, mu, sigma] = featureNormalize(X)
mu = mean(X);
sigma = std(X);
Xn = (X - repmat(mu, size(X,1), 1)) ./ repmat(sigma, size(X,1), 1);
end

function [theta, J_history] = gradientDescent(X, y, theta, alpha, num_iters)
m = length(y); % 样本数
J_history = zeros(num_iters, 1);
for iter = 1:num_iters
    theta = theta - alpha/m * X' * (X*theta - y);
    J_history(iter) = 1/(2*m) * sum((X*theta - y).^2);
end
end

%% 生成数据并写入文件
rand('twister', 42);
m = 47;
area_ = round(800 + 3500*rand(m,1));
rooms = min(5, max(1, round(area_/900 + 2*rand(m,1) - 1)));
age = floor(40*rand(m,1));
price = round(90000 + 135*area_ - 8000*rooms - 900*age + 60000*(rand(m,1) - .5));
folder = tempname; mkdir(folder);
dlmwrite(fullfile(folder, 'houses.txt'), [area_ rooms age price], 'precision', 8);
data = load(fullfile(folder, 'houses.txt'));
X = data(:, 1:end-1); y = data(:, end);
fprintf('前5个样本:\n');
fprintf(' x = [%.0f %.0f %.0f], y = %.0f \n', [X(1:5,:) y(1:5,:)]');
data(1:3,:)
R = corrcoef(data)

%% 梯度下降，比较学习率
[Xn, mu, sigma] = featureNormalize(X);
mu, sigma
Xn = [ones(m,1), Xn];
alphas = [0.01, 0.1 0.3]; styles = {'b-', 'r--', 'k:'};
figure(1); hold on
for i = 1:length(alphas)
    [theta, J] = gradientDescent(Xn, y, zeros(4,1), alphas(i), 150);
    plot(1:50, J(1:50), styles{i}, 'LineWidth', 1.5)
    disp(['alpha = ', num2str(alphas(i)), '，J = ', num2str(J(end))])
end
legend(cellstr(num2str(alphas', 'alpha=%g'))); xlabel('迭代次数'); ylabel('代价 J')
theta

%% 正规方程与显著性
A = [ones(m,1) X];
beta = pinv(A'*A)*A'*y
res = y - A*beta;
s2 = res'*res/(m - 4);
se = sqrt(diag(s2*inv(A'*A)));
t = beta./se;
pval = betainc((m-4)./(m-4+t.^2), (m-4)/2, 0.5);
names = char('const', 'area', 'rooms', 'age');
for k = 1:4
    fprintf('%s %12.2f %10.2f %7.2f %8.4f %s\n', names(k,:), beta(k), se(k), t(k), pval(k), repmat('*', 1, sum(pval(k) < [.05 .01 .001])));
end
R2 = 1 - sum(res.^2)/sum((y - mean(y)).^2)
fprintf('cond = %.4e, Durbin-Watson = %.4f\n', cond(A), sum(diff(res).^2)/sumsq(res));

%% 岭回归的五折交叉验证
lambdas = [0 logspace(-2, 2, 5)];
fold = mod(randperm(m), 5) + 1;
for i = 1:numel(lambdas)
    for f = 1:5
        te = find(fold == f); tr = setdiff(1:m, te);
        L = lambdas(i)*eye(4); L(1,1) = 0;
        w = (Xn(tr,:)'*Xn(tr,:) + L) \ (Xn(tr,:)'*y(tr));
        err(i,f) = sqrt(mean((Xn(te,:)*w - y(te)).^2));
    end
end
cv = [lambdas' mean(err, 2)]
[p, S, scale] = polyfit(area_, y, 2);
[fit, delta] = polyval(p, [1000 2000 3000], S, scale)
figure(2), errorbar([1000 2000 3000], fit, 2*delta), hold on, plot(area_, y, 'rx')
save(fullfile(folder, 'model.mat'), 'theta', 'mu', 'sigma');
model = load(fullfile(folder, 'model.mat'));
fprintf('预测房价: $%.2f\n', [1, ([1650 3 10] - model.mu)./model.sigma]*model.theta);
delete(fullfile(folder, '*')); rmdir(folder);
