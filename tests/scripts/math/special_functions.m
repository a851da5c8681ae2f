show = @(v) printf ('%s\n', sprintf ('%.10g ', v));
show (gamma ([0.5 -0.5 6 0])); show (gammaln ([3 200])); show (psi ([0.5 10])); show (psi (2, 3)); show (beta (2.5, [1 3]));
show (gammainc ([0 1 30], 2.5)); show (gammainc (3, 2, 'scaledupper')); show (gammaincinv (0.3, 4, 'upper')); show (betaincinv (0.9, 3, 7));
show ([erfi(1) dawson(2) erfcx(5) erfcinv(1e-3)]); z = erf (1 + 1i); show ([real(z) imag(z)]);
[sn, cn, dn] = ellipj (0.7, 0.3); show ([sn cn dn]); show (legendre (3, 0.4, 'sch')); show (legendre (2, 0.4, 'norm')); show ([expint(3) sinint(2) cosint(2)]);
