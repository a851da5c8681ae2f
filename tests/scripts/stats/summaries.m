tabulate ([1 2 4 4 NaN])
T = tabulate ([0.5 -1 0.5 0.5])
tabulate ({"yes", "no", "yes", "perhaps"})
T = tabulate (["b"; "a"; "b"; "b"]); printf ("%s %d %g\n", T'{:});
[mu, sigma, of_mu, of_sigma] = normfit ([1 4 2 8 5])
[mu, sigma, of_mu] = normfit ([1 2; 4 3; 2 7], 0.1)
X = [1 2 0; 4 3 1; 2 7 5; 8 1 1; 3 3 4];
[coeff, latent, explained] = pcacov (cov (X))
[c, score, l, t2] = princomp (X); disp (norm ([c l] - [coeff latent]) < 1e-12)
[c, score, l] = princomp (X'); disp ([size(c), size(score), nnz(l), norm(c' * c - eye (5)) < 1e-12])
disp (size (princomp (X', "econ")))
