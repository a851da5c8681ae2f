% A site that has read or written a property before still copies values and checks access.
function b = set_count (b)
  b.count = 9;
end
a = Bag (); a.link = ChainLink ();
for k = 1:3
  b = a; b.data(k) = k; b.link.value = k;
  try, b = set_count (b); catch e, disp (e.message); end
  printf ('%d %d %d %d\n', numel (a.data), numel (b.data), a.link.value, b.count);
end
ring = ChainLink (); ring.next = ring;
for k = 1:3, ring.next.next.value = ring.next.value + k; end
disp (ring.value)
for object = {Crate(1), WaterTank(), Crate(2)}
  try, disp (object{1}.weight); catch e, disp (e.message); end
end
