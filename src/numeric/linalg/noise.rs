//! Rows and columns that hold only rounding noise, such as `sin (pi * k)` for whole `k`.
//!
//! Least squares scales the rows or the columns, so that their units do not matter. That would
//! blow noise up into data, and give a coefficient near 1e16. Size alone cannot tell noise from a
//! quantity in tiny units, but the digits of the two commonest kinds of noise give them away.

use std::borrow::Cow;
use std::ops::Range;

use nalgebra::DMatrix;

use super::field::{Field, all_finite, column};
use super::least_squares::range_factors;
use super::norms::euclidean_norm;
use super::product::multiply;
use crate::error::Result;

/// The sizes that rounding leaves where ordinary numbers should have given zero.
const NOISE_SIZES: Range<f64> = 1e-18..1e-12;
/// How many elements of a column have their digits examined.
const EXAMINED: usize = 16;

/// `a`, with zeros for the rounding noise that would spoil the least-squares solution for `b`.
pub fn without_noise<'a, T: Field>(
    a: &'a DMatrix<T>,
    b: &DMatrix<T>,
) -> Result<Cow<'a, DMatrix<T>>> {
    let mut cleaned = Cow::Borrowed(a);
    if a.nrows() <= a.ncols() {
        // A row with a tiny right-hand side may be a real equation in tiny units, and is kept.
        for i in noise_columns(&a.transpose()) {
            if b.row(i).iter().any(|x| x.norm1() > 1e-8) {
                cleaned.to_mut().row_mut(i).fill(T::zero());
            }
        }
        return Ok(cleaned);
    }
    let suspects = noise_columns(a);
    for &j in &suspects {
        cleaned.to_mut().column_mut(j).fill(T::zero());
    }
    if suspects.is_empty() {
        return Ok(cleaned);
    }
    // Columns that make the fit exact are data, whatever their digits.
    let with = residual_norms(a, b)?;
    let without = residual_norms(&cleaned, b)?;
    let is_explained =
        |k: usize| with[k] < 1e-6 * without[k] && without[k] > 1e-12 * euclidean_norm(column(b, k));
    Ok(if (0..b.ncols()).all(is_explained) { Cow::Borrowed(a) } else { cleaned })
}

/// The columns that have the size and digits of rounding noise, and are negligible beside the
/// longest column.
fn noise_columns<T: Field>(a: &DMatrix<T>) -> Vec<usize> {
    let has_size_of_noise = |&j: &usize| {
        column(a, j).iter().all(|x| x.norm1() < NOISE_SIZES.end)
            && column(a, j).iter().any(|x| x.norm1() > NOISE_SIZES.start)
    };
    let mut found: Vec<usize> = (0..a.ncols()).filter(has_size_of_noise).collect();
    if !found.is_empty() {
        let length = |j: usize| euclidean_norm(column(a, j));
        let longest = (0..a.ncols()).map(length).fold(0.0, f64::max);
        let rounding = 2.0 * f64::EPSILON * a.nrows() as f64 * longest;
        let is_finite = all_finite(a);
        found.retain(|&j| is_finite && length(j) < rounding && has_digits_of_noise(column(a, j)));
    }
    found
}

/// Sets to zero the tiny coefficients of one equation, if their digits are those of rounding noise
/// and they are negligible beside `largest`, the largest coefficient of the whole problem.
pub fn clear_noise(coefficients: &mut [f64], largest: f64) {
    let is_tiny = |x: f64| x.abs() < NOISE_SIZES.end * largest.min(1.0);
    let tiny: Vec<f64> = coefficients.iter().copied().filter(|&x| is_tiny(x)).collect();
    if tiny.iter().any(|x| x.abs() > NOISE_SIZES.start) && has_digits_of_noise(&tiny) {
        coefficients.iter_mut().filter(|x| is_tiny(**x)).for_each(|x| *x = 0.0);
    }
}

fn has_digits_of_noise<T: Field>(elements: &[T]) -> bool {
    let parts = elements.iter().flat_map(|x| [x.real(), x.imaginary()]).filter(|&x| x != 0.0);
    parts.take(EXAMINED).all(|x| is_left_by_cancellation(x) || is_left_by_right_angles(x))
}

/// The difference of two nearly equal numbers has only a few significant bits.
fn is_left_by_cancellation(x: f64) -> bool {
    x.to_bits().trailing_zeros() >= 40
}

/// A sine or cosine that should vanish at `k` right angles equals the error of its argument: `k`
/// times the error of `pi / 2`, plus a whole number of `eps`.
fn is_left_by_right_angles(x: f64) -> bool {
    let error = std::f64::consts::FRAC_PI_2.cos();
    (1..10_000).flat_map(|k| [k, -k]).any(|k| {
        let rest = (x - f64::from(k) * error) / f64::EPSILON;
        (rest - rest.round()).abs() < 1e-10
    })
}

/// The norm of the least residual for each column of `b`.
fn residual_norms<T: Field>(a: &DMatrix<T>, b: &DMatrix<T>) -> Result<Vec<f64>> {
    let x = range_factors(a, f64::EPSILON * (a.nrows() as f64).sqrt())?.solve(b)?;
    let residuals = b - multiply(a, &x)?;
    Ok((0..b.ncols()).map(|k| euclidean_norm(column(&residuals, k))).collect())
}
