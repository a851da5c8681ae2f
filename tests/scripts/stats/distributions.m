% The expected values are those of scipy.stats.
show = @(v) printf ("%s\n", sprintf (" %.9g", v));
show ([normpdf(2, 1, 2), normcdf(-9), normcdf(3, "upper"), norminv(0.975)]);
show ([tpdf(1, 3.5), tcdf(-2, 7), tinv(0.001, 4), chi2pdf(2, 7), chi2cdf(2, 7), chi2inv(0.95, 3)]);
show ([fpdf(2, 4, 9), fcdf(2, 4, 9), finv(0.9, 4, 9), unifpdf([0 4], -1, 3), unifinv(0.3, -1, 3)]);
show ([exppdf(1, 2), expinv(0.3, 2), gampdf(1, 0.5, 3), gaminv(0.3, 0.5, 3), betapdf(0.4, 2, 0.7), betainv(0.3, 2, 0.7)]);
show ([binopdf([0 7 7.5], 40, 0.3), binocdf(7, 40, 0.3), binoinv(0.8, 40, 0.3), poisspdf(2, 4), poisscdf(2, 4), poissinv(0.8, 4)]);
show ([normpdf(0, 0, -1), binocdf(1, 2.5, 0.5), norminv(2)]);
x = [5.1 4.9 5.6 5.8 6.0]; y = [4.1 5.5 3.9 4.4 4.8 5];
[h, p, ci, stats] = ttest (x, 5, "tail", "right"); show ([h, p, ci, stats.tstat]);
[h, p, ci, stats] = ttest2 (x, y, "vartype", "unequal"); show ([h, p, ci, stats.df]);
show ([size(normrnd(0, 1, 2, 3)), size(binornd([1 2 3], 0.5)), nanstd([1 NaN 3 5]), nansum([1 NaN 2])]);
