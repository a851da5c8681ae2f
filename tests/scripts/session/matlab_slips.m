% Octave refuses these, and MATLAB has a meaning for them.
warning('off', 'all');
fprintf('accuracy: %.1f%\n', 95.1);
fprintf('\n');
disp(sprintf('%d%% of 100%', 5))
x = 3;
save lone x
clear
load lone.mat
disp(x)
delete lone
disp(null([1 2 3; 2 4 6], 'r'))
disp(size(null(eye(2), 'r')))
try
  rank([1 2], 'r')
catch
  disp('a letter is no tolerance')
end
