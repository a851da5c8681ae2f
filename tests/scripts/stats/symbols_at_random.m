rng (1);
seen = @(x) disp (unique (x)');
seen (unidrnd (4, 20, 20)), seen (randint (20, 20)), seen (randint (20, 20, 3)), seen (randint (20, 20, -3))
seen (randint (20, 20, [5 3])), seen (randsrc (20, 20)), seen (randsrc (20, 20, [2 4 8]))
unidrnd ([1 0 1.5])
disp ([size(unidrnd(5, 2)), size(randint(3)), size(randsrc)])
printf ("%.2f\n", mean (randsrc (1, 1e5, [0 1; 0.2 0.8])));
disp (isequal (randint (1, 50, 9, 7), randint (1, 50, 9, 7)))
try, randsrc (1, 2, [0 1; 0.5 0.6]), catch e, disp (e.message), end
