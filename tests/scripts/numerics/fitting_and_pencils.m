x = 1:12;
pp = splinefit(1:10, (1:10) .^ 2 + mod(1:10, 3), 3);
disp(pp.breaks), disp(pp.coefs)
disp(splinefit([1 2 4 7 8 12 13], [1 2 4 7 8 12 13], 4, 'order', 1).breaks)
y = x; y(5) = 30;
printf('%.4f %.4f\n', splinefit(x, y, [1 12], 'order', 1, 'robust', true).coefs)
printf('%.4f %.4f\n', splinefit(x, y, [1 12], 'order', 1, 'beta', 0.25).coefs)
printf('%.4f ', ppval(splinefit(x, [sin(x / 2); x], [0 3 7 13], 'periodic', true), [0 5 13])), disp('')
held = struct('xc', [1 12], 'yc', [0 2], 'cc', [1 0; 0 1]);
printf('%.4f ', ppval(splinefit(x, sqrt(x), 2, 'order', 2, 'constraints', held), [2 6 12])), disp('')

rand('state', 1);
for n = [1 2 3 6 20]
  for kind = 1:6
    A = rand(n); B = rand(n);
    if kind == 6, A = circshift(eye(n), 1); B = eye(n); end
    if kind == 2 || kind == 5, B(:, ceil(n / 2)) = 0; elseif kind == 3, A = A + 1i * rand(n); B = B - 1i * rand(n); end
    if kind >= 4, [AA, BB, Q, Z] = qz(A, B, 'real'); else [AA, BB, Q, Z, V, W] = qz(A, B, 'complex'); end
    misses = [norm(Q * A * Z - AA), norm(Q * B * Z - BB), norm(Q' * Q - eye(n)), norm(Z' * Z - eye(n)), ...
              norm(tril(BB, -1)), norm(tril(AA, -1 - (kind >= 4)))];
    if kind < 4
      a = diag(diag(AA)); b = diag(diag(BB));
      misses(end + (1:2)) = [norm(A * V * b - B * V * a), norm(b * W' * A - a * W' * B)];
    end
    printf('%d', misses < 1e-11); printf(' ');
  end
  disp('')
end
[AA, BB, Q, Z] = qzhess(magic(4), pascal(4));
disp(norm(Q * magic(4) * Z - AA) + norm(tril(AA, -2)) + norm(tril(BB, -1)) < 1e-12)

for A = {1, [1 2; 0 1], [1 0; 2 1], [2 1; 1 2], [1 2; 2 1], ones(2, 3), [1 2; 0 0], [4 1i; -1i 3]}
  disp(matrix_type(A{1}))
end
disp([rotx(30) roty(30) rotz(30)])
disp(rectint([0 0 1 1; 0 0 2 2], [0.5 0.5 2 2]))
disp(tsearch([0 1 0 1], [0 0 1 1], [1 2 3; 2 4 3], [0.2 0.8 2], [0.2 0.8 2]))
[k, d] = dsearchn([0 0; 1 1], [0.2 0.1; 2 2])
[plain, a, b] = parseparams({1, 'B', 3}, 'a', 7, 'b', 8)
disp([isindex(3), isindex([1 2], 1), isindex(0), isindex('a'), isindex([]), isindex({})])
solution = ode45(@(t, y) -y, [0 0.5 1], 1);
disp(numel(solution.x))
