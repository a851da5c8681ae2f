nthroot ([8 -27 1e15], 3), nthroot (16, 4), cbrt (64), log1p ([0 -2]), expm1 (1e-10), pow2 ([1 3], 2), nextpow2 ([0 100 -8 0.3]), roundb (2.5)
try, nthroot (-4, 2), catch e, disp (e.message), end
try, realsqrt (-1), catch e, disp (e.message), end
[n, d] = rat ([0.75 -0.3 Inf])
rat (pi), rat (-1.25)
