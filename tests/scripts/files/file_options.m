% Options are understood in any letter case, and one that is not understood changes no file.
dlmwrite('t.csv', [1 2]);
dlmwrite('t.csv', [3 4], 'Append', 'ON');
dlmwrite('t.csv', [5 6], '-APPEND', 'NewLine', 'Unix');
f = fopen('t.csv', 'a'); fputs(f, '7,8'); fclose(f);
writematrix([9 10], 't.csv', 'WriteMode', 'Append');
f = fopen('t.csv', 'r', 'IEEE-BE'); fseek(f, -3, 'EOF'); disp(fgetl(f));
refused = {@() dlmwrite('t.csv', 0, 'precison', 3), @() dlmwrite('t.csv', 0, 'append', 'yes'), ...
           @() writematrix(0, 't.csv', 'WriteMode', 'add'), @() writematrix(0, 't.csv', 'FileType', 'spreadsheet'), ...
           @() readmatrix('t.csv', 'Sheet', 2), @() readmatrix('t.csv', 'NumHeaderLines', -1), ...
           @() dlmread('t.csv', ',', 'emptyvalu3', 1), @() readlines('t.csv', 'EmptyLineRule', 'drop'), ...
           @() imwrite(1, 'a.png', 'WriteMode', 'add'), @() imwrite(1, 'a.jpg', 'Alpha', 1), ...
           @() copyfile('t.csv', 'u.csv', 'quick'), @() load('t.csv', '-tabs'), @() fscanf(f, '%d', 'all')};
for call = refused
  try, call{1}(); disp('accepted'); catch failure, disp(strtok(failure.message, ';')); end
end
fclose('ALL');
disp(mat2str(csvread('t.csv')));
disp(fieldnames(jsondecode('{"温度": 1, "湿度": 2, "a b": 3, "aB": 4}'))');
mkdir('lab[1]/day'); copyfile('t.csv', 'lab[1]'); copyfile('t.csv', 'lab[1]/day');
disp([numel(dir('lab[1]/*.csv')), numel(dir('lab[1]/**/*.csv'))]);
