setenv('TZ', 'EST5EDT,M3.2.0,M11.1.0');
% The hour after 01:00 on 3 November 2024 came twice.
for t = [1730611800 1730615400]
  tm = localtime(t);
  printf('%s %d %d\n', strftime('%H:%M %Z', tm), tm.isdst, mktime(tm) - t);
end
tm = localtime(1720000000);
tm.isdst = 0;
disp(mktime(tm) - 1720000000);
for pair = {'Monday 4 March 2024', '%a %d %b %Y'; '4 Mar 2024', '%d %B %Y'; '03/04/24 10:11:12', '%x %X'}'
  disp(strftime('%Y-%m-%d %H:%M', strptime(pair{:})));
end
disp(datevec('31/04/2021', 'dd/mm/yyyy'));
