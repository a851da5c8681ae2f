//! Moving averages and local regression (LOESS). NaN in the data is skipped, and gets a smoothed
//! value.

use super::linalg::{self, zeros};
use super::statistics::median;
use crate::error::Result;
use crate::limits::{check_interrupt, try_filled, try_with_capacity};

const ROBUST_ITERATIONS: usize = 5;

/// The mean of each point and `reach` neighbours on each side. Near the ends the window shrinks, so
/// that it stays symmetric.
pub fn moving_average(y: &[f64], reach: usize) -> Result<Vec<f64>> {
    let mut means = try_with_capacity(y.len())?;
    for k in 0..y.len() {
        check_interrupt()?;
        let reach = reach.min(k).min(y.len() - 1 - k);
        let known = y[k - reach..=k + reach].iter().filter(|y| !y.is_nan());
        means.push(known.clone().sum::<f64>() / known.count() as f64);
    }
    Ok(means)
}

/// Local regression, which fits a polynomial to the `span` nearest neighbours of each point.
pub struct LocalFit {
    pub span: usize,
    pub degree: usize,
    /// Whether neighbours count for less with distance, by Cleveland's tricube weights.
    pub is_tapered: bool,
}

impl LocalFit {
    /// Smooths `y` over the sorted points `x`. A robust fit is repeated with bisquare weights,
    /// which reduce the influence of outliers.
    pub fn apply(&self, x: &[f64], y: &[f64], is_robust: bool) -> Result<Vec<f64>> {
        let mut robust_weights = try_filled(1.0, y.len())?;
        let mut fitted = self.pass(x, y, &robust_weights)?;
        let rounding = 1e-12
            * y.iter()
                .filter(|y| y.is_finite())
                .fold(f64::MIN_POSITIVE, |most, y| y.abs().max(most));
        for _ in 0..if is_robust { ROBUST_ITERATIONS } else { 0 } {
            let residuals = y.iter().zip(&fitted).map(|(y, fitted)| (y - fitted).abs());
            let limit = (6.0
                * median(&mut Vec::from_iter(
                    residuals.clone().filter(|residual| residual.is_finite()),
                )))
            .max(rounding);
            robust_weights.iter_mut().zip(residuals).for_each(|(robust_weights, residual)| {
                *robust_weights = (1.0 - (residual / limit).powi(2)).max(0.0).powi(2)
            });
            fitted = self.pass(x, y, &robust_weights)?;
        }
        Ok(fitted)
    }

    fn pass(&self, x: &[f64], y: &[f64], robust_weights: &[f64]) -> Result<Vec<f64>> {
        let usable: Vec<usize> =
            (0..y.len()).filter(|&k| y[k].is_finite() && robust_weights[k] > 0.0).collect();
        let span = self.span.min(usable.len());
        let mut first = 0;
        let mut fitted = try_filled(f64::NAN, y.len())?;
        for (&centre, value) in x.iter().zip(&mut fitted).filter(|_| span > 0) {
            check_interrupt()?;
            while usable
                .get(first + span)
                .is_some_and(|&next| x[next] - centre < centre - x[usable[first]])
            {
                first += 1;
            }
            let near = &usable[first..first + span];
            let reach =
                (centre - x[near[0]]).max(x[near[span - 1]] - centre).max(f64::MIN_POSITIVE);
            let offset = |k: usize| (x[k] - centre) / reach;
            let is_tapered = self.is_tapered && near.iter().any(|&k| offset(k).abs() < 1.0);
            let weight = |k: usize| {
                robust_weights[k]
                    * if is_tapered { (1.0 - offset(k).abs().powi(3)).powi(3) } else { 1.0 }
            };
            // If there are too few points for the degree, the degree is lowered and the fit
            // interpolates them.
            let terms = near.iter().filter(|&&k| weight(k) > 0.0).count().min(self.degree + 1);
            if terms == 0 || !reach.is_finite() {
                continue;
            }
            let mut powers = zeros::<f64>(span, terms)?;
            let mut known = zeros::<f64>(span, 1)?;
            for (i, &k) in near.iter().enumerate() {
                known[i] = weight(k).sqrt() * y[k];
                (0..terms)
                    .for_each(|j| powers[(i, j)] = weight(k).sqrt() * offset(k).powi(j as i32));
            }
            *value = linalg::least_squares(&powers, &known)?[0];
        }
        Ok(fitted)
    }
}
