//! The generalised eigenproblem.

use nalgebra::DMatrix;
use num_complex::Complex64;

use super::cholesky::cholesky;
use super::eigen::{Eigen, check_finite, eigen};
use super::field::{Field, all_finite, is_hermitian};
use super::hermitian::hermitian_eigen;
use super::norms::one_norm;
use super::scaling::{Equilibration, divided_rows, magnitude};
use super::solve::{rcond, solve};
use super::triangular::{Triangle, solve_triangular};
use crate::error::Result;

/// Solves `a * x = value * b * x`.
///
/// With `try_cholesky`, a Hermitian `a` and a positive definite `b` give rising values and
/// `x' * b * x = I`.
pub fn generalized_eigen<T: Field>(
    a: &DMatrix<T>,
    b: &DMatrix<T>,
    try_cholesky: bool,
) -> Result<Eigen> {
    check_finite(a)?;
    check_finite(b)?;
    if try_cholesky
        && is_hermitian(a)
        && is_hermitian(b)
        && let Ok(r) = cholesky(b)
    {
        let mut half = a.clone();
        solve_triangular(&r, Triangle::Upper, true, &mut half);
        let mut reduced = half.adjoint();
        solve_triangular(&r, Triangle::Upper, true, &mut reduced);
        let (values, mut vectors) =
            hermitian_eigen(&(&reduced + reduced.adjoint()).scale(0.5), true)?;
        solve_triangular(&r, Triangle::Upper, false, &mut vectors);
        return Ok(Eigen::from_real(values, &vectors));
    }
    let [of_a, of_b] = [a, b].map(magnitude);
    let units = Equilibration::new(&a.zip_map(b, |a, b| a.norm1() / of_a + b.norm1() / of_b));
    let mut parts = if units.is_needed() {
        let Eigen { values, vectors } = reduce_to_standard(&units.apply(a), &units.apply(b))?;
        Eigen { values, vectors: divided_rows(&vectors, &units.columns) }
    } else {
        reduce_to_standard(a, b)?
    };
    for mut vector in parts.vectors.column_iter_mut() {
        let largest = vector.iter().fold(f64::MIN_POSITIVE, |most, z| most.max(z.l1_norm()));
        vector.unscale_mut(largest);
    }
    Ok(parts)
}

/// Reduces the generalised eigenproblem to a standard one.
fn reduce_to_standard<T: Field>(a: &DMatrix<T>, b: &DMatrix<T>) -> Result<Eigen> {
    if rcond(b) > 1e-3 {
        return eigen(&solve(b, a)?.x, true, true);
    }
    let mut parts = shift_and_invert(a, b)?;
    // A `b` that is ill-conditioned only by its scaling gives finite eigenvalues of very different
    // sizes. Shift-invert finds the small ones accurately, and `b \ a` the large ones.
    let units = Equilibration::new(b);
    if units.is_needed() && rcond(&units.apply(b)) > 1e-8 {
        let quotient = solve(b, a)?.x;
        if all_finite(&quotient) {
            replace_largest(&mut parts, &eigen(&quotient, true, true)?);
        }
    }
    Ok(parts)
}

/// Replaces the large eigenpairs of `parts` by those of `direct`. Large means above the geometric
/// mean of the extreme eigenvalues, or infinite in `parts`.
fn replace_largest(parts: &mut Eigen, direct: &Eigen) {
    let most = direct.values.iter().map(|z| z.norm()).fold(0.0, f64::max);
    let sizes: Vec<f64> = parts.values.iter().map(|z| z.norm()).collect();
    let least = sizes.iter().copied().fold(most, f64::min);
    let divide = (most.sqrt() * least.sqrt()).max(1e-12 * most);
    let lost = sizes.iter().filter(|size| size.is_infinite()).count();
    let count = direct.values.iter().filter(|z| z.norm() > divide).count().max(lost);
    let largest = |size: &dyn Fn(usize) -> f64| {
        let mut places: Vec<usize> = (0..sizes.len()).collect();
        places.sort_by(|&i, &j| size(j).total_cmp(&size(i)));
        places.truncate(count);
        // Restoring the original order keeps each conjugate pair adjacent.
        places.sort_unstable();
        places
    };
    for (to, from) in largest(&|k| sizes[k]).into_iter().zip(largest(&|k| direct.values[k].norm()))
    {
        parts.values[to] = direct.values[from];
        parts.vectors.set_column(to, &direct.vectors.column(from));
    }
}

/// Shift-invert, for a `b` that is singular or nearly so. The eigenvalues of `(a - shift * b) \ b`
/// are `1 / (value - shift)`, and the shift is chosen from a few to make that system well
/// conditioned.
fn shift_and_invert<T: Field>(a: &DMatrix<T>, b: &DMatrix<T>) -> Result<Eigen> {
    let unit = Some(one_norm(a) / one_norm(b)).filter(|ratio| ratio.is_normal()).unwrap_or(1.0);
    let shifts = [0.0, -0.618, 0.377, -1.414, 2.236]
        .map(|shift| (shift * unit, rcond(&(a - b.scale(shift * unit)))));
    let (shift, _) = shifts
        .into_iter()
        .fold(shifts[0], |best, next| if next.1 > 10.0 * best.1 { next } else { best });
    let inverted = solve(&(a - b.scale(shift)), b)?.x;
    let noise = a.nrows() as f64 * f64::EPSILON * one_norm(&inverted);
    let mut parts = eigen(&inverted, true, false)?;
    for value in &mut parts.values {
        *value = if value.norm() <= noise {
            f64::INFINITY.into()
        } else {
            Complex64::ONE.over(*value) + shift
        };
    }
    Ok(parts)
}
