[t, r, z] = cart2pol (0, [1 2], 5)
[a, e, r] = cart2sph (1, 1, sqrt (2))
[x, y, z] = sph2cart (a, e, r)
cplxpair ([2, 1+1i, -1-2i, 1-1i, -1+2i])
