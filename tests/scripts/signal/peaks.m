y = [0 3 1 5 5 2 4 0 9 8 8.5 1];
[peaks, places, widths, prominences] = findpeaks (y)
[~, places] = findpeaks (y, "MinPeakHeight", 4)
[~, places] = findpeaks (y, "MinPeakDistance", 2)
[~, places] = findpeaks (y, "MinPeakProminence", 2.5)
[~, places] = findpeaks (y, "Threshold", 2)
[~, places] = findpeaks (y, "MinPeakWidth", 1, "MaxPeakWidth", 3)
[~, places] = findpeaks (y', 10, "SortStr", "descend", "NPeaks", 2)
[~, places] = findpeaks (y, 10 * (1:12))
peaks = findpeaks (1:4)
peaks = findpeaks ([0 2 NaN 1 3 1 Inf 0])
try, findpeaks (y, "SortStr", "up"), catch e, disp (e.message), end
findpeaks (y); disp (numel (get (gca, "children")))
