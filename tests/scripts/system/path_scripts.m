1;
function write (file, text)
  f = fopen (file, 'w'); fputs (f, text); fclose (f);
end
top = tempname ();
mkdir (fullfile (top, 'inner'));
write (fullfile (top, 'PKG_ADD'), "disp ('added'); addpath ([fileparts(mfilename ('fullpath')) '/inner']);\n");
write (fullfile (top, 'PKG_DEL'), "disp ('removed');\n");
write (fullfile (top, 'inner', 'seven.m'), "function y = seven ()\n y = 7;\nend\n%!assert (seven (), 7)\n%!xtest error ('no')\n%!test <123> error ('no')\n");
addpath (top);
addpath (top);
disp (seven ())
[passed, total, known, bugs] = test ('seven', 'quiet', fullfile (top, 'log'))
disp (what ('inner').m)

saved = fullfile (top, 'saved.m');
write (saved, "kept = 1;\n");
savepath (saved);
savepath (saved);
text = fileread (saved);
disp ([numel(strfind (text, 'kept')), numel(strfind (text, 'Begin')), numel(strfind (text, 'inner'))])
rmpath (top);

[~, about] = fileattrib (saved);
disp ([about.directory, about.UserWrite])
[~, names] = cellfun (@fileparts, glob (fullfile (top, {'s*', 'P*'})), 'UniformOutput', false);
disp (strjoin (names'))
rmpath (fullfile (top, 'inner'));
confirm_recursive_rmdir (false);
rmdir (top, 's');
