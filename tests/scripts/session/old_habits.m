% Openers and spellings from old scripts.
echo off
dbclear all
pack
disp(setstr([72 105]))
disp(isequalwithequalnans([1 NaN], [1 NaN]))
disp(strtok('one two', [9 32]))
disp(regexprep('a-b', '-', []))
disp(license('test', 'Symbolic_Toolbox'))
x = 1; y = 'ab';
save pair.mat x y
clear
who -file pair.mat
whos -file pair.mat
disp(who('-file', 'pair.mat', 'y*'){1})
disp(exist('x'))
delete pair.mat
