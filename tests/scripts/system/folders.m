[ok, message] = mkdir('q/r')
[ok, message] = mkdir('q')
csvwrite('q/a.csv', 1); copyfile('q/a.csv', 'q/r'); movefile('q/a.csv', 'q/b.csv');
disp(glob('q/*')); disp(readdir('q/r')')
list = dir('q'); printf('%s ', list.name); disp([list.isdir])
disp(genpath('q')); disp(isfile({'q/b.csv', 'q'}))
[ok, message] = rmdir('q')
[status, message] = unlink('absent')
start = pwd(); cd q; disp(isfile('b.csv')); cd(start);
confirm_recursive_rmdir(false); rmdir('q', 's'); disp(isfolder('q'))
