X = [1 2 5; 7 7 7; 10 NaN 0];
minmax (X)
[Y, settings] = mapminmax (X); Y
mapminmax ("reverse", Y, settings)
mapminmax ("apply", [9; 8; 5], settings)'
mapminmax ([1 2 5], 0, 1)
[~, settings] = mapminmax ([1 2 5]); settings.ymin = 0; mapminmax ([1 3 5], settings)
try, mapminmax (X, 1, 0), catch e, disp (e.message), end
[~, settings] = mapminmax (X);
try, mapminmax ("apply", [1 2 3], settings), catch e, disp (e.message), end
dist ([0 0; 3 0], [3 0 0; 4 4 0]), dist ([0 3; 0 4])
logsig ([-1000 0 1]), tansig ([-1 0 1000]), purelin (-2)
