hamming (4)', hanning (4, 'periodic')', bartlett (4)'
[h, f] = freqz ([1 1], [1 -0.5], 2, 8)
[p, w] = periodogram ([1 2 3], [], 4)
