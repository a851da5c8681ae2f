[tf, k] = ismember ([1 5; NaN 2], [1 1 2 NaN])
[tf, k] = ismember ('ab', {'a', 'ab'})
ismember ({'a', ''}, {''}), ismember (2.5, int8 ([2 3])), ismember ({'a'}, {}), sum (ismember (1:100, 0:7:200))
ismember ([1 2; 2 1], [2 1], 'rows'), ismembertol (0.1 + 0.2, 0.3)
