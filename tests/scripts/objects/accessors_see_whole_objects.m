% A set method finds its parent and the globals whole, and a get method runs for other objects too.
global current
current = Relay (); current.kids{1} = Relay (); current.kids{1}.parent = current;
current.kids{1}.level = 3;
disp (current.kids{1}.level)
current.kids{2} = Relay (); current.kids{2}.own = 10;
disp (current.total)
