a = Archived ();
a.metres = 2.5;
twice = {a, a};
m = Memo ();
m.x = 3;
m.square = -1;
for format = {'-text', '-binary', '-v7'}
  save (format{1}, 'kept.dat', 'twice', 'm');
  s = load ('kept.dat');
  printf ('%s %g %d %d\n', class (s.twice{1}), s.twice{1}.metres, s.twice{1} == s.twice{2}, s.m.square);
end
