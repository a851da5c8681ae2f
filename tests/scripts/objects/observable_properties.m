b = Boiler ();
show = @(p, e) printf ('%s %s %d\n', e.EventName, p.Name, e.AffectedObject.(p.Name));
addlistener (b, 'level', 'PreSet', show);
addlistener (b, {'level', 'limit'}, 'PostSet', show);
for k = 1:3
  b.level = k;
end
b.limit = -7;
try, addlistener (b, 'other', 'PostSet', show); catch e, disp (e.message), end
try, addlistener (b, 'level', 'PreGet', show); catch e, disp (e.message), end
