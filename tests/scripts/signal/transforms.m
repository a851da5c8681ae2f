fft ([1 2 3 4]), ifft (fft ([1 2 4])), fft ([1 2; 3 4], [], 2), fft (1:3, 2), fft ([]), fft2 ([1 2; 3 4]), class (fft (single (1:2)))
isreal (ifft2 (fft2 (magic (5)))), size (fftn (ones (2, 3, 2), [4 4 4])), fftshift ([1 2 3; 4 5 6]), ifftshift (fftshift (1:5))
