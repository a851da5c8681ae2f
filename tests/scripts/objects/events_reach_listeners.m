b = Boiler ();
first = addlistener (b, 'Overflow', @(src, e) printf ('%s by %d at %d\n', e.EventName, e.amount, src.level));
b.fill (4);
b.fill (8);
first.Enabled = false;
b.fill (1);
first.Enabled = true;
brief = b.listener ('Overflow', @(src, e) printf ('brief %d\n', e.Source == b));
b.fill (1);
clear brief
b.fill (1);
delete (first);
b.fill (1);
disp (isvalid (first))

% A callback is not entered again by its own event, and its error does not stop the sender.
addlistener (b, 'Overflow', @(src, e) error ('broken'));
addlistener (b, 'Overflow', @(src, e) notify (src, 'Overflow'));
warning ('off', 'backtrace');
b.notify ('Overflow');
disp (lastwarn ())
try, notify (b, 'Leak'); catch e, disp (e.message), end
try, notify (b, 'Overflow', 3); catch e, disp (e.message), end
