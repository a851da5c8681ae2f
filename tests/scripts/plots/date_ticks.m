% Each label names the very time at which its tick stands.
for days = {[0 1], [0 20], [0 100], [0 366], [0 3000]}
  plot(datenum(2020, 1, 1) + days{1}, [0 1]);
  axis tight
  datetick('x');
  disp(strjoin(xticklabels()(:)', ', '))
end
disp(datestr(xticks()(2)))
xticks(datenum(2021, 3, [5 6]));
datetick('x', 'dd mmm', 'keepticks');
disp(strjoin(xticklabels()(:)', ', '))
