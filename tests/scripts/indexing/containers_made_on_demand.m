s.items(2).tags{3} = 'x';
disp(size(s.items)); disp(size(s.items(2).tags));
[s.items.id] = deal(7, 8);
disp([s.items.id])
name = 'id';
s.items(end).(name)(2) = 9;
disp(s.items(end).id(end))
c = {1, {2, [3 4 5]}};
c{2}{2}(end) = [];
disp(c{end}{end})
m = containers.Map();
m('k') = [1 2 3];
disp(m('k')(end))
