num2str(12345.678), num2str([1 -20; 300 4]), num2str([1.5 NaN]), num2str(pi, 8), num2str([1 2; 3 4], '%d,')
num2str([1+2i 30-4i]), int2str([1.2 -20.7]), mat2str([0.1 NaN; 2 -Inf]), mat2str(int8([1 2]), 'class'), rats(0.75)
