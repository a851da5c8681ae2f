[r, lags] = xcorr ([1 2 3], [1 1], 2); disp ([lags; r])
disp (xcorr ([1 1], 'coeff')), disp (square ([1 2 4], 25)), disp (downsample (1:7, 3, 1)), disp (upsample ([1 2], 2, 1))
printf ('%.3f ', abs (hilbert (2 * cos (2 * pi * (0:7) / 4)))); printf ('\n');
