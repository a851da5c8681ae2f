% Colons separate no columns where commas do, so the readings keep their values.
name = tempname();
file = fopen(name, 'w');
fprintf(file, 't,v\n12:30:00,1\n12:31:00,2\n');
fclose(file);
disp(dlmread(name, '', 1, 0)(:, end)');
delete(name);
