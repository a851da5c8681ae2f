1;
function y = applied (flag, x, A)
  switch (flag)
    case 'dim', y = rows (A);
    case 'real', y = true;
    case 'notransp', y = A * x;
    case 'transp', y = A' * x;
  end
end
A = [1 2; 3 4];
[n, v, w] = normest1 (A)
[c, v] = condest (A)
disp (normest1 (@applied, [], [], spdiags ((1:300)', 0, 300, 300)))
printf ('%.4f\n', condest (@(flag, x) applied (flag, x, A), @(flag, x) applied (flag, x, inv (A))));
