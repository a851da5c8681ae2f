//! The density, cumulative probability, quantile and random draws of the common distributions.

use super::random::{draws, stream};
use crate::builtins::support::combine_reals;
use crate::numeric::distributions::Distribution;
use crate::runtime::prelude::*;

/// Implements the `pdf`, `cdf`, `inv` and `rnd` functions of a distribution, chosen by the end of
/// the called name. `defaults` has an entry for each parameter.
fn evaluate(
    cx: &mut Context,
    args: &[Value],
    defaults: &[Option<f64>],
    distribution: fn(f64, f64) -> Distribution,
) -> Result<Value> {
    let name = cx.name;
    let parameters = |given: &[Value]| {
        let at = |k: usize| match defaults.get(k) {
            Some(default) => {
                given.get(k).cloned().or(default.map(Value::from)).ok_or_else(invalid_call)
            }
            None => Ok(Value::Num(0.0)),
        };
        Ok::<_, Error>([at(0)?, at(1)?])
    };
    if name.ends_with("rnd") {
        let (given, sizes) = args.split_at_checked(defaults.len()).ok_or_else(invalid_call)?;
        let generator = stream(cx, if name == "normrnd" { "randn" } else { "rand" });
        return draws(name, generator, parameters(given)?.each_ref(), sizes, &distribution);
    }
    let is_upper = name.ends_with("cdf") && args.len() > 1 && args[args.len() - 1].is_char();
    if is_upper {
        choose_word(name, "the tail", &args[args.len() - 1], &["upper"])?;
    }
    let [x, given @ ..] = &args[..args.len() - usize::from(is_upper)] else {
        return Err(invalid_call());
    };
    if given.len() > defaults.len() || given.iter().any(Value::is_char) {
        return Err(invalid_call());
    }
    let [first, second] = parameters(given)?;
    let operands = [x, &first, &second];
    match &name[name.len() - 3..] {
        "pdf" => combine_reals(name, operands, &|[x, a, b]| Ok(distribution(a, b).density(x))),
        "cdf" => combine_reals(name, operands, &|[x, a, b]| {
            Ok(distribution(a, b).cumulative(x, is_upper))
        }),
        _ => combine_reals(name, operands, &|[p, a, b]| Ok(distribution(a, b).quantile(p))),
    }
}

builtins!(
    /// `d = normpdf (x, mu, sigma)`, `p = normcdf (x, mu, sigma)`, `p = normcdf (..., "upper")`,
    /// `x = norminv (p, mu, sigma)`, `x = normrnd (mu, sigma, rows, cols, ...)`
    ///
    /// The density, cumulative probability, quantile and random draws of the normal distribution
    /// with mean `mu` and standard deviation `sigma`, by default 0 and 1.
    ///
    /// >> disp (normcdf (1.96))
    /// 0.9750
    #[names("normpdf", "normcdf", "norminv", "normrnd")]
    fn normal(cx: &mut Context, args: &[Value]) -> Result<Value> {
        evaluate(cx, args, &[Some(0.0), Some(1.0)], |mean, deviation| Distribution::Normal {
            mean,
            deviation,
        })
    }

    /// `d = tpdf (x, df)`, `p = tcdf (x, df)`, `p = tcdf (..., "upper")`,
    /// `x = tinv (p, df)`, `x = trnd (df, rows, cols, ...)`
    ///
    /// The density, cumulative probability, quantile and random draws of Student's t distribution
    /// with `df` degrees of freedom.
    ///
    /// >> disp (tinv (0.975, 10))
    /// 2.2281
    #[names("tpdf", "tcdf", "tinv", "trnd")]
    fn student(cx: &mut Context, args: &[Value]) -> Result<Value> {
        evaluate(cx, args, &[None], |freedom, _| Distribution::Student { freedom })
    }

    /// `d = chi2pdf (x, df)`, `p = chi2cdf (x, df)`, `p = chi2cdf (..., "upper")`,
    /// `x = chi2inv (p, df)`, `x = chi2rnd (df, rows, cols, ...)`
    ///
    /// The density, cumulative probability, quantile and random draws of the chi-square
    /// distribution with `df` degrees of freedom.
    ///
    /// >> disp (chi2inv (0.95, 1))
    /// 3.8415
    #[names("chi2pdf", "chi2cdf", "chi2inv", "chi2rnd")]
    fn chi_square(cx: &mut Context, args: &[Value]) -> Result<Value> {
        evaluate(cx, args, &[None], |freedom, _| Distribution::Gamma {
            shape: freedom / 2.0,
            scale: 2.0,
        })
    }

    /// `d = fpdf (x, df1, df2)`, `p = fcdf (x, df1, df2)`, `p = fcdf (..., "upper")`,
    /// `x = finv (p, df1, df2)`, `x = frnd (df1, df2, rows, cols, ...)`
    ///
    /// The density, cumulative probability, quantile and random draws of the F distribution with
    /// `df1` and `df2` degrees of freedom.
    ///
    /// >> disp (finv (0.95, 3, 10))
    /// 3.7083
    #[names("fpdf", "fcdf", "finv", "frnd")]
    fn fisher(cx: &mut Context, args: &[Value]) -> Result<Value> {
        evaluate(cx, args, &[None, None], |upper, lower| Distribution::Fisher { upper, lower })
    }

    /// `d = unifpdf (x, a, b)`, `p = unifcdf (x, a, b)`, `p = unifcdf (..., "upper")`,
    /// `x = unifinv (p, a, b)`, `x = unifrnd (a, b, rows, cols, ...)`
    ///
    /// The density, cumulative probability, quantile and random draws of the uniform distribution
    /// from `a` to `b`, by default from 0 to 1.
    ///
    /// >> disp (unifcdf (3, 2, 6))
    /// 0.2500
    #[names("unifpdf", "unifcdf", "unifinv", "unifrnd")]
    fn uniform(cx: &mut Context, args: &[Value]) -> Result<Value> {
        evaluate(cx, args, &[Some(0.0), Some(1.0)], |from, to| Distribution::Uniform { from, to })
    }

    /// `d = exppdf (x, mu)`, `p = expcdf (x, mu)`, `p = expcdf (..., "upper")`,
    /// `x = expinv (p, mu)`, `x = exprnd (mu, rows, cols, ...)`
    ///
    /// The density, cumulative probability, quantile and random draws of the exponential
    /// distribution with mean `mu`, by default 1.
    ///
    /// >> disp (expcdf (2, 2))
    /// 0.6321
    #[names("exppdf", "expcdf", "expinv", "exprnd")]
    fn exponential(cx: &mut Context, args: &[Value]) -> Result<Value> {
        evaluate(cx, args, &[Some(1.0)], |mean, _| Distribution::Exponential { mean })
    }

    /// `d = gampdf (x, a, b)`, `p = gamcdf (x, a, b)`, `p = gamcdf (..., "upper")`,
    /// `x = gaminv (p, a, b)`, `x = gamrnd (a, b, rows, cols, ...)`
    ///
    /// The density, cumulative probability, quantile and random draws of the gamma distribution
    /// with shape `a` and scale `b`, by default 1.
    ///
    /// >> disp (gamcdf (4, 2, 2))
    /// 0.5940
    #[names("gampdf", "gamcdf", "gaminv", "gamrnd")]
    fn gamma(cx: &mut Context, args: &[Value]) -> Result<Value> {
        evaluate(cx, args, &[None, Some(1.0)], |shape, scale| Distribution::Gamma { shape, scale })
    }

    /// `d = betapdf (x, a, b)`, `p = betacdf (x, a, b)`, `p = betacdf (..., "upper")`,
    /// `x = betainv (p, a, b)`, `x = betarnd (a, b, rows, cols, ...)`
    ///
    /// The density, cumulative probability, quantile and random draws of the beta distribution with
    /// shapes `a` and `b`.
    ///
    /// >> disp (betacdf (0.5, 2, 3))
    /// 0.6875
    #[names("betapdf", "betacdf", "betainv", "betarnd")]
    fn beta(cx: &mut Context, args: &[Value]) -> Result<Value> {
        evaluate(cx, args, &[None, None], |a, b| Distribution::Beta { a, b })
    }

    /// `d = binopdf (x, n, ps)`, `p = binocdf (x, n, ps)`, `p = binocdf (..., "upper")`,
    /// `x = binoinv (p, n, ps)`, `x = binornd (n, ps, rows, cols, ...)`
    ///
    /// The probability, cumulative probability, quantile and random draws of the binomial
    /// distribution of successes in `n` trials that each have the chance `ps`.
    ///
    /// >> disp (binopdf (2, 4, 0.5))
    /// 0.3750
    #[names("binopdf", "binocdf", "binoinv", "binornd")]
    fn binomial(cx: &mut Context, args: &[Value]) -> Result<Value> {
        evaluate(cx, args, &[None, None], |trials, probability| Distribution::Binomial {
            trials,
            probability,
        })
    }

    /// `d = poisspdf (x, lambda)`, `p = poisscdf (x, lambda)`, `p = poisscdf (..., "upper")`,
    /// `x = poissinv (p, lambda)`, `x = poissrnd (lambda, rows, cols, ...)`
    ///
    /// The probability, cumulative probability, quantile and random draws of the Poisson
    /// distribution with mean `lambda`.
    ///
    /// >> disp (poisspdf (2, 3))
    /// 0.2240
    #[names("poisspdf", "poisscdf", "poissinv", "poissrnd")]
    fn poisson(cx: &mut Context, args: &[Value]) -> Result<Value> {
        evaluate(cx, args, &[None], |rate, _| Distribution::Poisson { rate })
    }
);
