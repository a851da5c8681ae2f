% var, std and dot work on the stored entries.
S = sparse([1 0 3; 0 0 4; 2 0 0]);
printf('%.4f %.4f %.4f\n', full(var(S)), full(std(S, 0, 2)), dot(S, S));
S = speye(1e5);
printf('%g %g\n', full(var(S)(1)), sum(dot(S, S)));
