% Six kinds of chart as subplots.
rand('state', 1);
subplot(2, 3, 1); bar([3 5; 4 2; 6 4]); xticklabels({'A', 'B', 'C'}); title('bar');
subplot(2, 3, 2); histogram(sum(rand(6, 2000))); title('histogram');
subplot(2, 3, 3); pie([5 3 2], [0 0 1]); title('pie');
subplot(2, 3, 4); stem(0:10, 0.8 .^ (0:10) .* cos(0:10), 'filled'); title('stem');
subplot(2, 3, 5); errorbar(1:4, [2 3 5 4], [0.5 0.3 0.8 0.4], 'o-'); xlim([0.5 4.5]); title('errorbar');
subplot(2, 3, 6); area([1 2; 3 1; 2 2; 4 1]); title('area');
sgtitle('Charts');
