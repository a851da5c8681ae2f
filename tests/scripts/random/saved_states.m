for name = {"rand", "randn", "rande"}
  feval (name{1}, 1, 100);
  state = feval (name{1}, "state");
  first = feval (name{1}, 1, 2000);
  feval (name{1}, "state", state);
  disp ([size(state), isequal(first, feval (name{1}, 1, 2000))])
end
saved = rng (); first = [rand, randn]; rng (saved); disp (isequal (first, [rand, randn]))
rand ("state", 1); first = rand; rand ("state", 1); randn (3); disp (first == rand)
disp (size (randg ([1 2; 3 4])))
