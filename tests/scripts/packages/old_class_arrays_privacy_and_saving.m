% Old-style objects form arrays, hide their fields, and let a parent's method change a child.
p = oldpoint (3, 4);
try, p.x, catch e, disp (e.message); end
try, class (struct (), 'oldpoint'); catch e, disp (e.message); end
points = [p, oldpoint(6, 8)]; points(3) = p + p;
printf ('%s %d %g\n', class (points), numel (points), norm (points(3)));
q = oldpixel (3, 4, 'red') + p;
printf ('%s: %s, %d\n', class (q), describe (q), isequal (q, q));
save -binary old.bin q points
s = load ('old.bin');
printf ('%s %g %d\n', describe (s.q), norm (s.points(2)), isa (s.q, 'oldpoint'));
disp (methods ('oldpoint')')
p
