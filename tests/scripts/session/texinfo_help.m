text = help ('in_texinfo');
printf ('%s', text(strfind (text, ' -- ')(1):end));
try, in_texinfo (); catch e, disp (e.message), end
disp (get_first_help_sentence ('in_texinfo'))
[~, format] = get_help_text (fullfile (pwd, 'in_texinfo.m'))
