show = @(v) printf ("%s %s:%s\n", class (v), mat2str (size (v)), sprintf (" %.8g", v));
rand ("state", 7); show (rand (1, 3)); show (rand); show (rand (1, 2, "single"));
rand ("twister", [1 2 3]); show (rand (2));
rng (11); show (randperm (9)); show (randperm (1000, 4)); show (rand);
rng (5); show (randi (100, 1, 6)); show (randi ([-3 3])); show (randi (4, 1, 700)(end)); show (randi ([2 2])); show (rand);
rng ("default"); show (rand);
