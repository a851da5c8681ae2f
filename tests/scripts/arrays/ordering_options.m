show = @(x) disp(mat2str(x));
show(sort([3 NaN -4 1], 'ComparisonMethod', 'abs', 'MissingPlacement', 'first'));
show(sort([3 NaN -4 1], 'DESCEND', 'missingplacement', 'last'));
show(sort([2 1+5i], 'ComparisonMethod', 'real'));
show(sortrows([1 2; 1 3; 0 1], [1 2], {'ascend', 'descend'}));
show([issorted([1 2 2], 'strictascend'), issorted([3 2 1], 'strictmonotonic')]);
[~, k] = max([1 9; 7 2], [], 2, 'linear'); show(k);
show(max([1 -9], [], 'ComparisonMethod', 'abs'));
show(maxk([1 -9 4], 2, 'ComparisonMethod', 'abs'));
[m, k] = cummax([1 3 2], 'reverse'); show([m; k]);
show(cummin([2 NaN 1], 'includenan'));
show(sum([1 NaN], 'omitmissing'));
show(round([1234.5 0.0012345 0], 2, 'significant'));
show(find([1 1 0], 1, 'LAST'));
for call = {'sum(1, "omitnan", "includenan")', 'sort(1, "MissingPlacement", "middle")', ...
            'cumsum(eye(2), [1 2])', 'diff(1:3, "omitnan")', 'strfind("a", "a", "overlap?", 1)'}
  try, eval(call{1}); catch err, disp(err.message); end
end
