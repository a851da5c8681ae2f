printf('%.4f\n', datenum(2020, 14, 1, 12, 0, 0), datenum('04.03.2020', 'dd.mm.yyyy'), addtodate(737821, 1, 'month'));
datevec(737854.75), datevec('10-Mar-2015 15:38:09'), weekday(738000), eomday(2020, 1:3), calendar(2020, 2)
