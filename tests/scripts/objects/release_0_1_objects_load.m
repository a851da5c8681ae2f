% Version 0.1.0 wrote these files.
for file = {'release_0_1_text.txt', 'release_0_1_binary.bin', 'release_0_1_v7.mat'}
  s = load (file{1});
  inner = s.map('b');
  printf ('%d %s %s %d ', s.map('a'), inner(2), class (s.crate), s.crate.weight);
  printf ('%d %s %d %s ', s.link.value, class (s.link.next), s.lamp == SignalLamp.Green, mat2str ([s.links.value]));
  printf ('%d %d %d\n', s.f (2), s.g (0), s.h (1, 2));
end
