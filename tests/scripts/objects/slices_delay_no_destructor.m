% An object that a slice leaves out is destroyed at once, although large slices share their parent.
guards = [{onCleanup(@() disp ('first freed'))}, cell(1, 999)];
guards = guards(2:end);
disp ('after')
