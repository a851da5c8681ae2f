% Text that a spreadsheet would run is guarded, and the readers give it back.
texts = {'=1+1'; '@sum'; '-x'; '+a,b'; "'=kept"; "='a'"; '="q"'; 'plain'};
writecell([texts, num2cell((1:8)')], 't.csv');
printf('%s', fileread('t.csv'));
disp(isequal(importdata('t.csv').rowheaders, texts));
f = fopen('t.csv'); columns = textscan(f, '%q%f', 'Delimiter', ','); fclose(f);
disp(isequal(columns{1}, texts));
writecell({'=a', 'b'; 1, 2}, 't.csv');
disp(importdata('t.csv').colheaders{1});
% Numbers keep their own digits.
writecell({single(0.1), intmax('uint64'), -2, '-5'}, 't.csv');
writematrix(single([0.1 1/3]), 't.csv', 'writemode', 'APPEND', 'Delimiter', 'Semi');
printf('%s', fileread('t.csv'));
try, writecell({['ab'; 'cd']}, 't.csv'); catch failure, disp(failure.message); end
