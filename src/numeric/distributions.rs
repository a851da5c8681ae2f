//! Probability distributions: densities, cumulative probabilities, quantiles and random draws.

use std::f64::consts::PI;

use rand::{Rng, RngExt};
use rand_distr::{Exp1, StandardNormal};
use xsf::{betainc, betaincc, betaln, gammaln, xlog1py, xlogy};

/// Degrees of freedom beyond which Student's t is the normal distribution to within rounding.
const NORMAL_FREEDOM: f64 = 1e15;

#[derive(Clone, Copy, Debug)]
pub enum Distribution {
    Normal { mean: f64, deviation: f64 },
    Student { freedom: f64 },
    Fisher { upper: f64, lower: f64 },
    Uniform { from: f64, to: f64 },
    Exponential { mean: f64 },
    Gamma { shape: f64, scale: f64 },
    Beta { a: f64, b: f64 },
    Binomial { trials: f64, probability: f64 },
    Poisson { rate: f64 },
}

use Distribution::{Beta, Binomial, Exponential, Fisher, Gamma, Normal, Poisson, Student, Uniform};

const STANDARD_NORMAL: Distribution = Normal { mean: 0.0, deviation: 1.0 };

/// From this count on, the logarithms in a density suffer cancellation, so the saddle-point
/// expansion of Loader's "Fast and accurate computation of binomial probabilities" is used.
const LARGE_COUNT: f64 = 1000.0;

/// The error of Stirling's formula for `ln(n!)`.
fn stirling_error(n: f64) -> f64 {
    if n < 30.0 {
        return gammaln(n + 1.0) - (n * n.ln() - n + 0.5 * (2.0 * PI * n).ln());
    }
    let s = 1.0 / (n * n);
    (1.0 / 12.0 - s * (1.0 / 360.0 - s * (1.0 / 1260.0 - s / 1680.0))) / n
}

/// `x * ln(x / mean) + mean - x`, without cancellation where `x` is near `mean`.
fn deviance(x: f64, mean: f64) -> f64 {
    let v = (x - mean) / (x + mean);
    if v.abs() >= 0.1 {
        return x * (x / mean).ln() + mean - x;
    }
    let series: f64 = (1..10).rev().map(|k| v.powi(2 * k + 1) / f64::from(2 * k + 1)).sum();
    (x - mean) * v + 2.0 * x * series
}

fn large_poisson(x: f64, rate: f64) -> f64 {
    (-stirling_error(x) - deviance(x, rate)).exp() / (2.0 * PI * x).sqrt()
}

/// The binomial probability by the saddle-point expansion, where `p` and `q` are the probabilities
/// of success and failure.
fn large_binomial(successes: f64, failures: f64, p: f64, q: f64) -> f64 {
    let n = successes + failures;
    large_poisson(successes, n * p) * large_poisson(failures, n * q) / large_poisson(n, n)
}

/// The beta density for large parameters. `q` is `1 - x`, passed separately to avoid cancellation.
fn large_beta_density(a: f64, b: f64, x: f64, q: f64) -> f64 {
    (a + b - 1.0) * large_binomial(a - 1.0, b - 1.0, x, q)
}

impl Distribution {
    fn is_valid(self) -> bool {
        let is_positive = |x: f64| x > 0.0 && x.is_finite();
        match self {
            Normal { mean, deviation } => mean.is_finite() && is_positive(deviation),
            Student { freedom } => freedom > 0.0,
            Uniform { from, to } => is_positive(to - from),
            Exponential { mean } => is_positive(mean),
            Fisher { upper: a, lower: b } | Gamma { shape: a, scale: b } | Beta { a, b } => {
                is_positive(a) && is_positive(b)
            }
            Binomial { trials, probability } => {
                trials >= 0.0 && trials.fract() == 0.0 && (0.0..=1.0).contains(&probability)
            }
            Poisson { rate } => rate >= 0.0 && rate.is_finite(),
        }
    }

    /// The least and the greatest value that can occur.
    fn support(self) -> (f64, f64) {
        match self {
            Normal { .. } | Student { .. } => (f64::NEG_INFINITY, f64::INFINITY),
            Uniform { from, to } => (from, to),
            Beta { .. } => (0.0, 1.0),
            Binomial { trials, .. } => (0.0, trials),
            _ => (0.0, f64::INFINITY),
        }
    }

    /// The density at `x` or, for a discrete distribution, its probability.
    pub fn density(self, x: f64) -> f64 {
        let (least, greatest) = self.support();
        match self {
            _ if !self.is_valid() || x.is_nan() => f64::NAN,
            _ if x < least || x > greatest || x.is_infinite() => 0.0,
            Normal { mean, deviation } => {
                (-0.5 * ((x - mean) / deviation).powi(2)).exp() / ((2.0 * PI).sqrt() * deviation)
            }
            Student { freedom: NORMAL_FREEDOM.. } => STANDARD_NORMAL.density(x),
            Student { freedom: n } => {
                (-(n + 1.0) / 2.0 * (x * x / n).ln_1p() - betaln(n / 2.0, 0.5)).exp() / n.sqrt()
            }
            Fisher { upper: m, lower: n } if m.min(n) > 4.0 && m + n > LARGE_COUNT && x > 0.0 => {
                let [p, q] = [m * x, n].map(|part| part / (m * x + n));
                large_beta_density(m / 2.0, n / 2.0, p, q) * p * q / x
            }
            Fisher { upper: m, lower: n } => {
                let power = xlogy(m / 2.0 - 1.0, m * x / n) - (m + n) / 2.0 * (m * x / n).ln_1p();
                (power - betaln(m / 2.0, n / 2.0)).exp() * m / n
            }
            Uniform { from, to } => 1.0 / (to - from),
            Exponential { mean } => (-x / mean).exp() / mean,
            Gamma { shape: shape @ LARGE_COUNT.., scale } => {
                large_poisson(shape - 1.0, x / scale) / scale
            }
            Gamma { shape, scale } => {
                (xlogy(shape - 1.0, x / scale) - x / scale - gammaln(shape)).exp() / scale
            }
            Beta { a, b } if a.min(b) > 2.0 && a + b > LARGE_COUNT => {
                large_beta_density(a, b, x, 1.0 - x)
            }
            Beta { a, b } => (xlogy(a - 1.0, x) + xlog1py(b - 1.0, -x) - betaln(a, b)).exp(),
            Binomial { .. } | Poisson { .. } if x.fract() != 0.0 => 0.0,
            Binomial { trials: n @ LARGE_COUNT.., probability } if x > 0.0 && x < n => {
                large_binomial(x, n - x, probability, 1.0 - probability)
            }
            Poisson { rate } if x >= LARGE_COUNT => large_poisson(x, rate),
            Binomial { trials: n, probability } => {
                let log_binomial = if x == 0.0 || x == n {
                    0.0
                } else {
                    -(n + 1.0).ln() - betaln(x + 1.0, n - x + 1.0)
                };
                (log_binomial + xlogy(x, probability) + xlog1py(n - x, -probability)).exp()
            }
            Poisson { rate } => (xlogy(x, rate) - rate - gammaln(x + 1.0)).exp(),
        }
    }

    /// The probability of at most `x` or, for the `upper` tail, of more than `x`.
    pub fn cumulative(self, x: f64, upper: bool) -> f64 {
        let (least, greatest) = self.support();
        let mirrored = |z: f64| if upper { -z } else { z };
        match self {
            _ if !self.is_valid() || x.is_nan() => f64::NAN,
            _ if x < least || x == f64::NEG_INFINITY => upper.into(),
            _ if x >= greatest => (!upper).into(),
            Normal { mean, deviation } => xsf::ndtr(mirrored((x - mean) / deviation)),
            Student { freedom: NORMAL_FREEDOM.. } => STANDARD_NORMAL.cumulative(x, upper),
            Student { freedom } => xsf::stdtr(freedom, mirrored(x)),
            Fisher { upper: m, lower: n } if upper => betainc(n / 2.0, m / 2.0, n / (m * x + n)),
            Fisher { upper: m, lower: n } => betainc(m / 2.0, n / 2.0, m * x / (m * x + n)),
            Uniform { from, to } => (if upper { to - x } else { x - from }) / (to - from),
            Exponential { mean } if upper => (-x / mean).exp(),
            Exponential { mean } => -(-x / mean).exp_m1(),
            Gamma { shape, scale } if upper => xsf::gammaincc(shape, x / scale),
            Gamma { shape, scale } => xsf::gammainc(shape, x / scale),
            Beta { a, b } if upper => betaincc(a, b, x),
            Beta { a, b } => betainc(a, b, x),
            Binomial { trials, probability } if upper => {
                betainc(x.floor() + 1.0, trials - x.floor(), probability)
            }
            Binomial { trials, probability } => {
                betaincc(x.floor() + 1.0, trials - x.floor(), probability)
            }
            Poisson { rate } if upper => xsf::gammainc(x.floor() + 1.0, rate),
            Poisson { rate } => xsf::gammaincc(x.floor() + 1.0, rate),
        }
    }

    /// The least value whose cumulative probability reaches `p`.
    pub fn quantile(self, p: f64) -> f64 {
        match self {
            _ if !self.is_valid() || !(0.0..=1.0).contains(&p) => f64::NAN,
            _ if p == 0.0 => self.support().0,
            _ if p == 1.0 => self.support().1,
            Normal { mean, deviation } => mean + deviation * xsf::ndtri(p),
            Student { freedom } if freedom >= NORMAL_FREEDOM || p == 0.5 => xsf::ndtri(p),
            Student { freedom } => {
                // The ratio is `x / (1 - x)` for a beta quantile `x`. Both parts are computed
                // directly, to avoid cancellation in `1 - x`.
                let tails = 2.0 * p.min(1.0 - p);
                let ratio = xsf::betainccinv(0.5, freedom / 2.0, tails)
                    / xsf::betaincinv(freedom / 2.0, 0.5, tails);
                (freedom * ratio).sqrt().copysign(p - 0.5)
            }
            Fisher { upper: m, lower: n } => {
                n / m * xsf::betaincinv(m / 2.0, n / 2.0, p) / xsf::betainccinv(n / 2.0, m / 2.0, p)
            }
            Uniform { from, to } => from + p * (to - from),
            Exponential { mean } => -mean * (-p).ln_1p(),
            Gamma { shape, scale } => scale * xsf::gammaincinv(shape, p),
            Beta { a, b } => xsf::betaincinv(a, b, p),
            Binomial { trials, .. } => self.discrete_quantile(p, trials),
            Poisson { rate } => {
                self.discrete_quantile(p, (rate + 40.0 * rate.sqrt() + 40.0).ceil())
            }
        }
    }

    /// Finds the quantile of a discrete distribution by bisection, given an upper bound on it.
    fn discrete_quantile(self, p: f64, mut enough: f64) -> f64 {
        let mut too_few: f64 = -1.0;
        loop {
            let count = too_few.midpoint(enough).floor();
            if count <= too_few || count >= enough {
                return enough;
            }
            let reaches = self.cumulative(count, false) >= p * (1.0 - 8.0 * f64::EPSILON);
            *(if reaches { &mut enough } else { &mut too_few }) = count;
        }
    }

    /// One random value. NaN where the parameters describe no distribution.
    pub fn draw(self, source: &mut impl Rng) -> f64 {
        let drawn = match self {
            Normal { mean, deviation: 0.0 } => Some(mean),
            Uniform { from, to } if from == to => Some(from),
            _ if !self.is_valid() => None,
            Normal { mean, deviation } => {
                Some(mean + deviation * source.sample::<f64, _>(StandardNormal))
            }
            Student { freedom: NORMAL_FREEDOM.. } => Some(source.sample(StandardNormal)),
            Student { freedom } => rand_distr::StudentT::new(freedom)
                .ok()
                .map(|distribution| source.sample(distribution)),
            Fisher { upper, lower } => rand_distr::FisherF::new(upper, lower)
                .ok()
                .map(|distribution| source.sample(distribution)),
            Uniform { from, to } => Some(from + (to - from) * source.random::<f64>()),
            Exponential { mean } => Some(mean * source.sample::<f64, _>(Exp1)),
            Gamma { shape, scale } => rand_distr::Gamma::new(shape, scale)
                .ok()
                .map(|distribution| source.sample(distribution)),
            Beta { a, b } => {
                rand_distr::Beta::new(a, b).ok().map(|distribution| source.sample(distribution))
            }
            Binomial { trials: 1e15.., .. } => None,
            Binomial { trials, probability } => {
                rand_distr::Binomial::new(trials as u64, probability)
                    .ok()
                    .map(|distribution| source.sample(distribution) as f64)
            }
            Poisson { rate: 0.0 } => Some(0.0),
            Poisson { rate } => {
                rand_distr::Poisson::new(rate).ok().map(|distribution| source.sample(distribution))
            }
        };
        drawn.unwrap_or(f64::NAN)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CONTINUOUS: [Distribution; 7] = [
        Normal { mean: 1.0, deviation: 2.0 },
        Student { freedom: 3.5 },
        Fisher { upper: 4.0, lower: 9.0 },
        Uniform { from: -1.0, to: 3.0 },
        Exponential { mean: 2.0 },
        Gamma { shape: 2.5, scale: 3.0 },
        Beta { a: 2.0, b: 0.7 },
    ];

    #[test]
    fn quantiles_invert_the_integral_of_the_density() {
        for distribution in CONTINUOUS {
            for p in [0.01, 0.3, 0.5, 0.9] {
                let x = distribution.quantile(p);
                let slope = (distribution.cumulative(x + 1e-6, false)
                    - distribution.cumulative(x - 1e-6, false))
                    / 2e-6;
                assert!(
                    (distribution.cumulative(x, false) - p).abs() < 1e-12,
                    "{distribution:?} at {p}"
                );
                assert!(
                    (distribution.cumulative(x, true) + p - 1.0).abs() < 1e-12,
                    "{distribution:?} at {p}"
                );
                assert!((distribution.density(x) - slope).abs() < 1e-6, "{distribution:?} at {p}");
            }
        }
    }

    #[test]
    fn draws_follow_the_cumulative_probability() {
        let mut source = rand_mt::Mt::new(1);
        for distribution in CONTINUOUS
            .into_iter()
            .chain([Binomial { trials: 20.0, probability: 0.3 }, Poisson { rate: 4.0 }])
        {
            let x = distribution.quantile(0.3);
            let share =
                (0..10_000).filter(|_| distribution.draw(&mut source) <= x).count() as f64 / 1e4;
            assert!((share - distribution.cumulative(x, false)).abs() < 0.02, "{distribution:?}");
        }
    }
}
