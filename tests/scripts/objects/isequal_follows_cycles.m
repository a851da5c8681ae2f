% Rings are equal where no walk round them finds a difference.
function first = ring (values)
  first = ChainLink (); last = first; first.value = values(1);
  for v = values(2:end)
    last.next = ChainLink (); last = last.next; last.value = v;
  end
  last.next = first;
end
disp ([isequal(ring([1 2]), ring([1 2])), isequal(ring([1 2]), ring([1 2 1 2])), isequal(ring([1 2]), ring([1 2 1 3]))])
a = containers.Map (); b = containers.Map (); a('k') = a; b('k') = b;
disp (isequal (a, b))
b('other') = 1;
disp (isequal (a, b))
