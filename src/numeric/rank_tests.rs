//! Rank correlations and their p-values.

use super::distributions::Distribution;
use crate::error::Result;
use crate::limits::check_interrupt;

/// Up to this many observations, the p-value comes from enumerating every permutation.
const MAX_PERMUTED: usize = 9;
/// Up to this many observations without ties, Kendall's statistic has its exact distribution.
const MAX_COUNTED: usize = 49;

/// The left and right tail probabilities of the observed statistic, each including the observed
/// value.
pub type Tails = [f64; 2];

/// The tail probabilities of a correlation `r` among `count` observations, by Student's t.
pub fn student_tails(r: f64, count: f64) -> Tails {
    let freedom = count - 2.0;
    let t = r * (freedom / (1.0 - r * r)).sqrt();
    [false, true].map(|upper| Distribution::Student { freedom }.cumulative(t, upper))
}

/// The tail probabilities of Spearman's `rho` for the ranks `a` and `b`.
pub fn spearman_tails(rho: f64, a: &[f64], b: &[f64]) -> Result<Tails> {
    if a.len() > MAX_PERMUTED {
        return Ok(student_tails(rho, a.len() as f64));
    }
    permutation_tails(b, &|b| a.iter().zip(b).map(|(a, b)| a * b).sum())
}

/// The sign of a difference, which is NaN for NaN.
fn sign(difference: f64) -> f64 {
    if difference == 0.0 { 0.0 } else { difference.signum() }
}

/// The number of concordant minus discordant pairs between observation `later` and those before it.
fn concordance_before(a: &[f64], b: &[f64], later: usize) -> f64 {
    (0..later).map(|earlier| sign(a[later] - a[earlier]) * sign(b[later] - b[earlier])).sum()
}

/// Kendall's statistic: the number of concordant minus discordant pairs.
pub fn concordance(a: &[f64], b: &[f64]) -> Result<f64> {
    (1..a.len()).map(|later| check_interrupt().map(|()| concordance_before(a, b, later))).sum()
}

/// The size of each group of equal values.
fn tie_sizes(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.chunk_by(|a, b| a == b).map(|group| group.len() as f64).collect()
}

/// Kendall's tau-b.
pub fn kendall_tau(a: &[f64], b: &[f64]) -> Result<f64> {
    let n = a.len() as f64;
    let untied = |x: &[f64]| (n * n - tie_sizes(x).iter().map(|t| t * t).sum::<f64>()) / 2.0;
    Ok(concordance(a, b)? / (untied(a) * untied(b)).sqrt())
}

pub fn kendall_tails(a: &[f64], b: &[f64]) -> Result<Tails> {
    let observed = concordance(a, b)?;
    let ties = [a, b].map(tie_sizes);
    if a.len() <= MAX_COUNTED && ties.iter().all(|sizes| sizes.len() == a.len()) {
        let probabilities = inversion_distribution(a.len());
        let inversions = (((probabilities.len() - 1) as f64 - observed) / 2.0) as usize;
        return Ok([
            probabilities[inversions..].iter().sum(),
            probabilities[..=inversions].iter().sum(),
        ]);
    } else if a.len() <= MAX_PERMUTED {
        return permutation_tails(b, &|b| (1..a.len()).map(|k| concordance_before(a, b, k)).sum());
    }
    // The normal approximation, with Kendall's variance for ties and a correction for continuity.
    let n = a.len() as f64;
    let terms = |t: f64| [2.0 * t + 5.0, 1.0, t - 2.0].map(|factor| t * (t - 1.0) * factor);
    let [x, y] =
        ties.map(|sizes| [0, 1, 2].map(|k| sizes.iter().map(|&t| terms(t)[k]).sum::<f64>()));
    let all = terms(n);
    let variance =
        (all[0] - x[0] - y[0]) / 18.0 + x[1] * y[1] / (2.0 * all[1]) + x[2] * y[2] / (9.0 * all[2]);
    Ok([observed + 1.0, 1.0 - observed].map(|margin| xsf::ndtr(margin / variance.sqrt())))
}

/// The distribution of the number of inversions in a random permutation of `count` items.
fn inversion_distribution(count: usize) -> Vec<f64> {
    (2..=count).fold(vec![1.0], |probabilities, k| {
        let mut next = vec![0.0; probabilities.len() + k - 1];
        for (at, probability) in probabilities.iter().enumerate() {
            next[at..at + k].iter_mut().for_each(|sum| *sum += probability / k as f64);
        }
        next
    })
}

/// The exact permutation test: the tail probabilities of `statistic` over every permutation of
/// `values`.
fn permutation_tails(values: &[f64], statistic: &dyn Fn(&[f64]) -> f64) -> Result<Tails> {
    fn visit(values: &mut [f64], fixed: usize, each: &mut dyn FnMut(&[f64])) {
        if fixed == values.len() {
            return each(values);
        }
        for k in fixed..values.len() {
            values.swap(fixed, k);
            visit(values, fixed + 1, each);
            values.swap(fixed, k);
        }
    }
    check_interrupt()?;
    let observed = statistic(values);
    let mut counts = [0.0; 2];
    let mut total = 0.0;
    visit(&mut values.to_vec(), 0, &mut |order| {
        let value = statistic(order);
        counts[0] += f64::from(value <= observed);
        counts[1] += f64::from(value >= observed);
        total += 1.0;
    });
    Ok(counts.map(|count| count / total))
}
