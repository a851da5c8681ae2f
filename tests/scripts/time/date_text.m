for form = 0:31, disp(datestr(730736.65149, form)), end
datestr(730736.65149, 'dddd mmmm dd, HH:MM:SS.FFF'), datestr([730736 730737]), datestr(0.5)
strftime('%a %e %b %Y %H:%M %Z', gmtime(1e9)), mktime(localtime(1e9))
