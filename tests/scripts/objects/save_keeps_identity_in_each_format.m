% Identity holds across the variables of a file, each of which can also be loaded alone.
a = ChainLink (); a.next = a; m = containers.Map (); m('link') = a; m('self') = m;
none = [a, a]([]); lamps = [SignalLamp.Green, SignalLamp.Red];
for format = {'-text', '-binary', '-v7'}
  save (format{1}, 'saved', 'a', 'm', 'none', 'lamps');
  s = load ('saved'); alone = load ('saved', 'm');
  printf ('%d %d %d %d ', s.m('link') == s.a, s.m('self') == s.m, s.a == a, isequal (alone.m, m));
  printf ('%s %d %s\n', class (s.none), isempty (s.none), char (s.lamps(1)));
end
b = ChainLink (); b.value = 2;
save ('-append', 'saved', 'b');
s = load ('saved');
printf ('%d %d\n', s.a.value, s.b.value);
