% MATLAB has no do-until loop, so its scripts use those words for variables.
k = 0;
do k++; until k > 2
[di, do] = deal(0.4, 0.5);
until = do - di;
disp([k, 2 * do, until]);
