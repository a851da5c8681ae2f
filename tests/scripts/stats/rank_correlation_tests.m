x = [2.1 3.4 1.9 5.6 4.4 3.8 2.7]'; y = [1.2 3.9 2.2 4.1 5.3 2.8 3.3]';
for type = {'Pearson', 'spearman', 'KENDALL'}
  for tail = {'both', 'left', 'right'}
    [r, p] = corr (x, y, 'Type', type{1}, 'Tail', tail{1}); printf ('%.4f %.4f\n', r, p);
  end
end
x(3) = NaN;
printf ('%.4f\n', corr (x, y, 'Type', 'Spearman'), corr (x, y, 'Type', 'Spearman', 'Rows', 'complete'));
printf ('%.4f ', corr ([x, y], y .^ 2, 'Rows', 'pairwise')); printf ('\n');
disp (tiedrank ([5 NaN 2 5]))
disp (quantile (1:8, 3))
[C, order] = confusionmat ({'b', 'a', 'b'}, {'b', 'a', 'a'}); printf ('%s %s %s\n', order{:}, mat2str (C));
disp (confusionmat ([1 2 NaN], [1 1 2]))
[n, edges] = histcounts ([2 3 5 7 11 13 17 19 23 29], 6); printf ('%s %s\n', mat2str (n), mat2str (edges, 4));
printf ('%.4f ', movvar ([1 2i 3 4i], 3) - [var([1 2i]), var([1 2i 3]), var([2i 3 4i]), var([3 4i])] + 1); printf ('\n');
