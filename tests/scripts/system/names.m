for name = {'/a', '.x', 'a/', '', 'a.b/c.d.e'}
  [folder, stem, extension] = fileparts(name{1}); printf('[%s] [%s] [%s]\n', folder, stem, extension);
end
disp(fullfile('a', '')); disp(fullfile('a//b', 'c/')); disp(fullfile('a', {'b', 'c'}, 'd'))
disp([is_absolute_filename('/a'), is_absolute_filename('a'), is_rooted_relative_filename('./a')])
disp([compare_versions('1.10', '1.9', '>'), compare_versions('2', '2.0.0', '==')])
