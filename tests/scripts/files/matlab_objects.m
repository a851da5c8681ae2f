% The files were made with Python, in the layouts that MATLAB writes.
load matlab_objects.mat
disp(lastwarn());
printf('%s %d %s\n', func2str(line), line(2), func2str(named));
printf('%d %d %s\n', exist('words', 'var'), exist('mixed', 'var'), strjoin(fieldnames(run1)'));
disp(mat2str(full(mask)));
extra = 1; save -append matlab_objects.mat extra
disp(load('matlab_objects.mat', 'line').line(3));

load unusual_v73.mat
printf('%s %s %d %d\n', mat2str(big_endian), mat2str(size(blanks)), isglobal('shared'), old_layout);
