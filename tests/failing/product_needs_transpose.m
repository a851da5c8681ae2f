X = ones(5, 3);
miss = ones(5, 1);
step = X * miss;
