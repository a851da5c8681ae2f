scale = 2;
f = @(x) scale * x;
scale = 100;
twice = @(g) @(x) g(g(x));
disp(twice(f)(3))
disp(func2str(twice))
disp(functions(f).workspace{1}.scale)
[rows_, cols_] = feval(@(m) size(m), ones(2, 5))
g = str2func('@(a, b) a - b');
disp(cellfun(g, {5, 7}, {1, 2}))
