% first_release.fig was written by savefig in release 0.1.0.
h = openfig('first_release', 'invisible');
disp(get(h, 'Visible'))
disp(get(findobj(h, 'type', 'line'), 'YData'))
disp(get(get(gca, 'Title'), 'String'))
hold on
plot(1:3, 'DisplayName', 'later');
disp(strjoin(get(legend(), 'String')(:)', ', '))
saveas(h, 'again', 'fig');
disp(numel(findobj(open('again.fig'), 'type', 'line')))
x = 1;
save -v7 other.fig x
try, openfig('other.fig'); catch failure, disp(failure.message); end
print -depsc fit
print -dpsc fit
disp([isfile('fit.eps'), isfile('fit.ps')])
