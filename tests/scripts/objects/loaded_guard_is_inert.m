% An onCleanup that is saved with the workspace does not run again from the file.
guard = onCleanup (@() disp ('cleaned up'));
x = 1;
save workspace.txt
copy = load ('workspace.txt');
disp (copy.guard)
clear copy
disp ('still working')
clear guard
