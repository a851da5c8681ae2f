% The functions that move elements about work on arrays of objects.
crates = [Crate(1), Crate(2), Crate(3); Crate(4), Crate(5), Crate(6)];
show = @(c) printf ('%s %s %s\n', class (c), mat2str (size (c)), mat2str ([c.weight]));
show (reshape (crates, 3, 2)); show (crates'); show (repmat (crates(1), 1, 2));
show (fliplr (crates)); show (crates(:, end)); show ([crates(1, :), crates(2, 1)]);
crates(:, 2) = []; show (crates);
crates(1, 1) = Crate (9); show (crates);
crates(:) = []; show (crates);
crates(1) = Crate (7); show (crates);
try, crates(2) = WaterTank (); catch e, disp (e.message); end
a = ChainLink (); b = ChainLink ();
disp ([a, b, a] == a)
lamps = [SignalLamp.Red, SignalLamp.Green];
disp (lamps ~= SignalLamp.Red)
c = {SignalLamp.Green}
