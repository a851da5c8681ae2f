a = 1; b = [2 3]; ab = 'text';
save one.mat a; save -append one.mat b; disp(fieldnames(load('one.mat'))')
save -v4 old.mat b ab; disp(load('old'))
save -zip packed.gz a*; disp(fieldnames(load('packed.gz'))')
save -ascii -tabs bare.txt b; printf('%s', fileread('bare.txt'));
text = save('-', 'b'); printf('%s', text(find(text == "\n", 1) + 1:end));
save('-ascii', '2 runs.txt', 'b'); load('2 runs.txt'); disp(X2_runs)
try, load('absent'); catch failure, disp(failure.message); end
