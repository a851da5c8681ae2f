//! Linear least squares. The rank does not depend on the units of the columns.

use nalgebra::DMatrix;

use super::condition::estimate_rcond;
use super::field::{Field, all_finite, column, zeros};
use super::norms::{euclidean_norm, one_norm};
use super::product::{Form, multiply, product};
use super::qr::{qr, reduce_to_triangle};
use super::scaling::{divided_rows, is_uneven, power_of_two};
use super::svd::{Svd, svd};
use super::triangular::{Triangle, solve_triangular};
use crate::error::Result;

/// The minimum-norm `x` that minimises the norm of `a * x - b`.
pub fn least_squares<T: Field>(a: &DMatrix<T>, b: &DMatrix<T>) -> Result<DMatrix<T>> {
    let (rows, columns) = a.shape();
    if a.is_empty() || b.is_empty() || !all_finite(a) {
        let mut x = zeros(columns, b.ncols())?;
        if one_norm(a).is_nan() {
            x.fill(T::from_real(f64::NAN));
        }
        return Ok(x);
    }
    let tolerance = f64::EPSILON * (rows.max(columns) as f64).sqrt();
    if rows <= columns {
        // With full row rank the system is consistent, so scaling its rows does not change the
        // solution.
        if let Some(units) = column_units(&a.transpose()) {
            let factors = range_factors(&divided_rows(a, &units), 10.0 * tolerance)?;
            if factors.values.len() == rows {
                return factors.solve(&divided_rows(b, &units));
            }
        }
        return range_factors(a, tolerance)?.solve(b);
    }
    let (r, mut x) = reduce_to_triangle(a, b)?;
    let substitute =
        |x: &mut DMatrix<T>, adjoint| solve_triangular(&r, Triangle::Upper, adjoint, x);
    if estimate_rcond(columns, one_norm(&r), &substitute) < 1e-11 {
        let factors = range_factors(&r, tolerance)?;
        if factors.values.len() < columns {
            return factors.solve(&x);
        }
    }
    substitute(&mut x, false);
    Ok(x)
}

/// A power-of-two scale for each column, or `None` if the column norms are already similar.
fn column_units<T: Field>(a: &DMatrix<T>) -> Option<Vec<f64>> {
    let lengths: Vec<f64> = (0..a.ncols()).map(|j| euclidean_norm(column(a, j))).collect();
    is_uneven(lengths.iter().copied()).then(|| lengths.into_iter().map(power_of_two).collect())
}

/// Factors of the pseudoinverse, `v * diag(1 ./ values) * u'`, with as many values as the rank.
///
/// `u` is an orthonormal basis of the range. The values are those of `a` with its columns scaled
/// to one length, and those below `tolerance` times the largest are dropped. `v` undoes the
/// scaling, so it need not be orthonormal.
pub fn range_factors<T: Field>(a: &DMatrix<T>, tolerance: f64) -> Result<Svd<T>> {
    let units = column_units(a);
    let scaled = units.as_ref().map(|units| a.map_with_location(|_, j, x| x.unscale(units[j])));
    let Svd { u, mut values, v } = svd(scaled.as_ref().unwrap_or(a), true)?;
    let noise = tolerance * values.first().unwrap_or(&0.0);
    values.retain(|&value| value > noise);
    let u = u.columns(0, values.len()).into_owned();
    let v = v.columns(0, values.len()).into_owned();
    let v = match units {
        None => v,
        Some(units) if v.is_square() => divided_rows(&v, &units),
        Some(units) => minimum_norm_directions(&v, &units)?,
    };
    Ok(Svd { u, values, v })
}

/// The minimum-norm `x` with `v' * diag(units) * x = I`.
fn minimum_norm_directions<T: Field>(v: &DMatrix<T>, units: &[f64]) -> Result<DMatrix<T>> {
    // Householder QR is accurate in the small rows only if the rows are sorted by decreasing size.
    let mut order: Vec<usize> = (0..units.len()).collect();
    order.sort_by(|&i, &j| units[j].total_cmp(&units[i]));
    let graded =
        DMatrix::from_fn(v.nrows(), v.ncols(), |i, k| v[(order[i], k)].scale(units[order[i]]));
    let factors = qr(&graded, true)?;
    let mut rows = factors.q.adjoint();
    solve_triangular(&factors.r, Triangle::Upper, false, &mut rows);
    let mut x = zeros(v.nrows(), v.ncols())?;
    order.iter().enumerate().for_each(|(i, &row)| x.set_row(row, &rows.column(i).adjoint()));
    // If the scales differ too much even for that, a small residual matters more than minimum norm.
    let scaled = x.map_with_location(|i, _, x| x.scale(units[i]));
    Ok(if one_norm(&scaled) < 1e6 { x } else { divided_rows(v, units) })
}

impl<T: Field> Svd<T> {
    /// `v * diag(1 ./ values) * u' * b`
    pub fn solve(&self, b: &DMatrix<T>) -> Result<DMatrix<T>> {
        let weights = product(&self.u, Form::Adjoint, b, Form::Plain)?;
        multiply(&self.v, &divided_rows(&weights, &self.values))
    }

    /// `inv(a' * a)`, which is the covariance of a least-squares solution for errors of variance 1.
    pub fn covariance(&self) -> Result<DMatrix<T>> {
        let half = self.v.map_with_location(|_, k, x| x.unscale(self.values[k]));
        product(&half, Form::Plain, &half, Form::Adjoint)
    }
}
