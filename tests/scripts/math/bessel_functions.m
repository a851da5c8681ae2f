show = @(v) printf ('%s\n', sprintf ('%.10g ', v));
show (besselj (0:1, [1; 10])); show (bessely (0.5, 2)); show (besseli (1, 50, true)); show (besselk (2, [0.1 0])); show (besselj (-1, 2));
z = [besselh(1, 2, 3), besselk(0, -1), airy(2, 1 + 1i)]; show (real (z)); show (imag (z)); class (besselj (single (0), 1))
