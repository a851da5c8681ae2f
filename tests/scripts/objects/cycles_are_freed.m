% Handles that only each other can reach are destroyed, and those that a variable reaches are not.
global deleted
deleted = 0;
kept = Counted (); kept.peer = Counted (); kept.peer.peer = kept;
holder = containers.Map (); holder('self') = holder; holder('f') = @() kept;
for k = 1:1000
  a = Counted (); b = Counted ();
  a.peer = b; b.items{end + 1} = struct ('back', @() a);
  m = containers.Map (); m('self') = m; m('guard') = Counted ();
end
printf ('%d %d\n', deleted > 2500, deleted <= 2997);
printf ('%d %d %d\n', kept.peer.peer == kept, holder('self').Count, holder('f')() == kept);
printf ('%d %d\n', a.peer.items{1}.back () == a, m('self').Count);
