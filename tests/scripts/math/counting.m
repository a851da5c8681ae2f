factorial (0:5), printf ('%d %d\n', factorial (15), nchoosek (50, 25)), factorial (171), nchoosek ([2 4 6 8], 3), nchoosek (1:2, 3)
perms ('abc'), perms ([1 1 2], 'unique'), perms ([]), bincoeff ([4 -2 0.5], 2)
