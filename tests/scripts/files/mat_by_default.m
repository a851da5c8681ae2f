% A name that ends in .mat gets a MAT file, and everything comes back from it.
k = 3;
all.range = 0:0.1:1; all.diagonal = eye(2); all.text = 'é温😀'; all.rows = ['é'; 'ab']; all.bytes = char([255 0 200]);
all.sparse = sparse([1 0 1] > 0); all.(repmat('n', 1, 80)) = 1; all.('温 度') = {}; all.empty = zeros(1, 0);
scale = @(x) k * x; table = containers.Map({'a'}, {7});
save all.mat all scale table
back = load('all.mat');
printf('%s %d %d %d\n', fileread('all.mat')(1:6), isequal(back.all, all), back.scale(2), back.table('a'));

% What is appended takes the place of a variable of the same name, in the format that the file has.
save -v6 one.mat k; once = stat('one.mat').size; k = 4; save -v6 -append one.mat k
printf('%d %d\n', stat('one.mat').size == once, load('one.mat').k);
save -text old.mat k; save -append old.mat scale
printf('%s %s\n', fileread('old.mat')(1), strjoin(fieldnames(load('old.mat'))'));

% What a MAT file cannot hold is saved all the same.
huge = 1:1e10; save huge.mat huge; disp(lastwarn()); disp(numel(load('huge.mat').huge));
try, save -v7 huge.mat huge; catch failure, disp(failure.message); end

save('some.mat', '-regexp', '^[ks]'); disp(strjoin(fieldnames(load('some.mat', '-regexp', 'e$'))'));
