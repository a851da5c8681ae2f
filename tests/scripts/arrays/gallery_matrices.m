gallery ('lehmer', 3), gallery ('frank', 4), gallery ('circul', [4 5 6]), gallery ('kms', 3, 0.25), gallery ('moler', 3)
full (gallery ('tridiag', 3)), full (gallery ('poisson', 2))
