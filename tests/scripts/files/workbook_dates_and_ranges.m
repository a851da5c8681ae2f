% The first sheet of mac_dates.xlsx is a chart, and its dates count from 1904.
disp(mat2str(readmatrix('mac_dates.xlsx')));
disp(mat2str(xlsread('dates.ods')));
disp(mat2str(xlsread('mac_dates.xlsx', 1, 'A2')));
disp(mat2str(readmatrix('mac_dates.xlsx', 'Range', 'C3:D4')));
disp(mat2str(size(readmatrix('mac_dates.xlsx', 'NumHeaderLines', 0))));
