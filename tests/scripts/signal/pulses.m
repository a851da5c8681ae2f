heaviside ([-Inf -1 0 2 NaN])
stepfun ((0:3)', 1.5)'
rectpuls (-1:0.5:1)
printf ("%d\n", sum (rectpuls (-1:0.1:1, 0.6)));
tripuls (-2:2, 4, 0.5), tripuls (-2:2, 4, -1)
for method = {"linear", "q", "log"}
  printf ("%.6f ", chirp ([0 0.3 0.7], 2, 1.5, 9, method{1}, 30)); disp ("");
end
printf ("%.6f\n", chirp (0.05));
try, chirp (0:1, 0, 1, 5, "log"), catch e, disp (e.message), end
try, tripuls (0, 1, 2), catch e, disp (e.message), end
boxcar (2)', triang (4)', triang (5)', kaiser (5, 4)', kaiser (1, 3), kaiser (3, 1000)'
db ([1 -10 3+4i]), db (100, "power"), db (10, 50)
