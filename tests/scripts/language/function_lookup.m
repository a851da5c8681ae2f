disp(geometry.disc(2))
disp(feval(@geometry.disc, 1))
disp(with_helpers(4))
disp(exist('local_helper'))
tally = make_tally(10);
tally(1);
other = make_tally(0);
disp([tally(5), other(2)])
