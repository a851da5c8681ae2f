for unit = [1e-30 1e-12 1e-7 1e12 1e30]
  for trial = 1:3
    A = rand (4, 3); b = 1 + rand (4, 1); f = -rand (3, 1); C = rand (6, 3); d = 5 * rand (6, 1);
    r = unit .^ rand (4, 1); c = unit .^ ((trial > 1) * rand (3, 1)) * merge (trial == 1, unit, 1);
    gain = unit ^ (trial - 2); low = zeros (3, 1); name = @(law) at (law, unit, trial);
    % The variables become `x ./ c`, and constraint `i` is multiplied by `r(i)`.
    As = r .* A .* c'; bs = r .* b;
    [x, ~, flag, ~, lambda] = linprog (gain * f .* c, As, bs, [], [], low);
    [x0, ~, ~, ~, lambda0] = linprog (f, A, b, [], [], low);
    holds (name ('linprog'), [x .* c; flag], [x0; 1], 1e-8);
    holds (name ('duals'), lambda.ineqlin .* r / gain, lambda0.ineqlin, 1e-8);
    holds (name ('glpk'), glpk (gain * f .* c, As, bs, low, [], 'UUUU') .* c, x0, 1e-8);
    holds (name ('intlinprog'), f' * intlinprog (gain * f, 1:3, r .* A, 9 * bs, [], [], low), ...
           f' * intlinprog (f, 1:3, A, 9 * b, [], [], low), 1e-9);
    H = C' * C; q = -C' * d; x0 = quadprog (H, q, A, b, [], [], low);
    [x, ~, flag] = quadprog (gain * c .* H .* c', gain * c .* q, As, bs, [], [], low);
    holds (name ('quadprog'), [x .* c; flag], [x0; 1], 1e-8);
    holds (name ('lsqlin'), lsqlin (C .* c', d, As, bs, [], [], low) .* c, x0, 1e-8);
    holds (name ('qp'), qp ([], c .* H .* c', c .* q, As(1, :), bs(1)) .* c, ...
           qp ([], H, q, A(1, :), b(1)), 1e-8);
    [~, ~, flag] = linprog (f .* c, As, -bs, [], [], low);
    holds (name ('infeasible linprog'), flag, -2, 0);
    [~, ~, flag] = quadprog (c .* H .* c', c .* q, As, -bs, [], [], low);
    holds (name ('infeasible quadprog'), flag, -2, 0);
  end
end

for big = [1e5 1e7 1e10 1e13]
  holds (at ('fixed charge', big), ...
         intlinprog ([100 1], 1, [-big 1; 0 -1], [0; -5], [], [], [0 0], [1 Inf]), [1 5], 1e-9);
  holds (at ('bounds that stand for none', big), ...
         linprog ([-3 -5], [1 0; 0 2; 3 2], [4; 12; 18], [], [], [0 0], [big big] .^ 2), [2 6], ...
         1e-9);
end
