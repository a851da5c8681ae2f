% The destructors run from the object's own class up to its superclasses, once each.
x = AnnouncedTwice ();
clear x
disp ('cleared')
