%{
  支持向量机：简化版 SMO，并用二次规划核对
%}
clear; close all;

function K = kernelMatrix(A, B, opts)
    switch opts.kernel
        case 'linear'
            K = A*B.';
        case 'rbf'
            K = exp(-bsxfun(@plus, sum(A.^2,2), bsxfun(@minus, sum(B.^2,2)', 2*A*B'))/(2*opts.sigma^2));
    end
end

function model = svmFit(X, y, varargin)
    p = inputParser;
    p.addParameter('C', 1, @(c) isscalar(c) && c > 0);
    p.addParameter('kernel', 'linear', @ischar);
    p.addParameter('sigma', 0.5);
    p.parse(varargin{:});
    opts = p.Results; C = opts.C;
    m = numel(y); K = kernelMatrix(X, X, opts);
    a = zeros(m,1); b = 0;
    for pass = 1:12
        for i = 1:m
            Ei = b + sum(a.*y.*K(:,i)) - y(i);
            if ~((y(i)*Ei < -1e-3 && a(i) < C - 1e-9) || (y(i)*Ei > 1e-3 && a(i) > 1e-9)), continue; end
            j = mod(i + floor((m-1)*rand()), m) + 1; % 随机选第二个变量
            Ej = b + sum(a.*y.*K(:,j)) - y(j);
            if y(i) == y(j)
                [L, H] = deal(max(0, a(j)+a(i)-C), min(C, a(j)+a(i)));
            else
                [L, H] = deal(max(0, a(j)-a(i)), min(C, C+a(j)-a(i)));
            end
            eta = 2*K(i,j) - K(i,i) - K(j,j);
            old = a([i j]);
            a(j) = min(H, max(L, a(j) - y(j)*(Ei - Ej)/eta));
            a(i) = a(i) + y(i)*y(j)*(old(2) - a(j));
            step = (a([i j]) - old).*y([i j]);
            b = b - mean([Ei Ej] + step'*K([i j],[i j]));
        end
    end
    sv = a > 1e-6;
    model.opts = opts; model.X = X(sv,:); model.w = a(sv).*y(sv); model.b = b;
    model.dual = sum(a) - 0.5*(a.*y)'*K*(a.*y);
end

decide = @(model, X) kernelMatrix(X, model.X, model.opts)*model.w + model.b;

%% 线性可分的情形
rand('state', 3);
X = [rand(10,2)*2; rand(10,2)*2 + 1.6];
y = [-ones(10,1); ones(10,1)];
model = svmFit(X, y, 'C', 2);
model.opts
w = model.X'*model.w
fprintf('SMO: 对偶目标 %.4f, 支持向量 %d 个\n', model.dual, size(model.X,1));
H = (y*y').*(X*X') + 1e-8*eye(20);
[alpha, obj, info] = qp(zeros(20,1), H, -ones(20,1), y', 0, zeros(20,1), 2*ones(20,1));
fprintf('QP : 对偶目标 %.4f, info %d, 间隔 %.3f\n', -obj, info.info, 2/norm(X'*(alpha.*y)));
support = find(alpha > 1e-5).'
figure; plot(X(y>0,1), X(y>0,2), 'k+', X(y<0,1), X(y<0,2), 'ko', 'MarkerSize', 7); hold on;
xp = [min(X(:,1)) max(X(:,1))]; plot(xp, -(w(1)*xp + model.b)/w(2), '-b');

%% 高斯核与网格搜索
[px, py] = pol2cart(2*pi*rand(60,1), [rand(30,1); 0.8 + rand(30,1)]);
X = [px py]; y = sign((1:60)' - 30.5);
train = 1:2:60; val = 2:2:60;
results = {};
for C = [0.1 10]
    for sigma = [0.1 0.8]
        model = svmFit(X(train,:), y(train), 'kernel', 'rbf', 'C', C, 'sigma', sigma);
        results(end+1,:) = {C, sigma, mean(sign(decide(model, X(val,:))) ~= y(val)), model};
    end
end
disp(cell2mat(results(:,1:3)))
[~, best] = min([results{:,3}]);
[C, sigma, ~, model] = results{best,:};
s = decide(model, X(val,:));
tp = sum(s > 0 & y(val) > 0); precision = tp/sum(s > 0), recall = tp/sum(y(val) > 0)
[~, order] = sort(s, 'descend'); hits = y(val(order)) > 0;
auc = trapz([0; cumsum(~hits)]/sum(~hits), [0; cumsum(hits)]/sum(hits))
try
    svmFit(X, y, 'C', -1);
catch problem
    disp('负的 C 被拒绝');
end
[u, v] = meshgrid(-2:.2:2);
figure; contour(u, v, reshape(decide(model, [u(:) v(:)]), size(u)), [0 0], 'b');
title(sprintf('C = %g, \\sigma = %g', C, sigma));
