X = [0 0; 1 0.2; 5 5; 5.5 6; 9 0; 0.3 2];
for method = {"single", "complete", "average", "weighted", "centroid", "median", "ward"}
  printf ("%d+%d at %.4f, ", linkage (X, method{1})'); disp (method{1});
end
d = pdist (X, "cityblock");
Z = linkage (d, "av")
disp (isequal (Z, linkage (X, "average", "cityblock")))
cluster (Z, "maxclust", [1 2 3 9])'
cluster (Z, 3)', cluster (Z, "cutoff", 2, "criterion", "distance")', cluster (Z, "cutoff", 0.8)'
clusterdata (X, "maxclust", 2, "linkage", "ward")'
inconsistent (Z), cophenet (Z, d)
pdist ([1 2 3; 2 4 7; 3 2 1], "correlation"), pdist ([0 0; 3 4], "euclid")
try, cluster ([1 1 0; 2 3 1], 2), catch e, disp (e.message), end
try, linkage (1:4), catch e, disp (e.message), end
