//! Eigenvalues and eigenvectors of general matrices, and of pairs of them.

use nalgebra::DMatrix;
use num_complex::Complex64;

use super::balance::balance;
use super::cholesky::cholesky;
use super::field::{
    Field, SMALL_ORDER, add_multiple, all_finite, column, column_mut, from_view, is_hermitian,
    iterate, magnitude, to_complex, zeros,
};
use super::hermitian::hermitian_eigen;
use super::norms::{euclidean_norm, one_norm};
use super::product::multiply;
use super::schur::{Similar, complex_schur, real_schur};
use super::solve::{rcond, solve};
use super::triangular::{Triangle, solve_triangular};
use crate::error::{Result, bail, err};

pub struct Eigen {
    pub values: Vec<Complex64>,
    /// A column for each value, where they were asked for.
    pub vectors: DMatrix<Complex64>,
}

impl Eigen {
    fn from_real<T: Field>(values: Vec<f64>, vectors: &DMatrix<T>) -> Self {
        Self {
            values: values.into_iter().map(Complex64::from).collect(),
            vectors: to_complex(vectors),
        }
    }
}

fn check_finite<T: Field>(a: &DMatrix<T>) -> Result<()> {
    if !all_finite(a) {
        bail!("EIG: matrix contains Inf or NaN values");
    }
    Ok(())
}

/// The vectors have unit length. A Hermitian matrix has its values in rising order.
pub fn eigen<T: Field>(a: &DMatrix<T>, want_vectors: bool, want_balance: bool) -> Result<Eigen> {
    check_finite(a)?;
    if is_hermitian(a) {
        let (values, vectors) = hermitian_eigen(a, want_vectors)?;
        return Ok(Eigen::from_real(values, &vectors));
    }
    let scale = magnitude(a);
    let balanced = balance(&a.unscale(scale), want_balance, want_balance);
    let mut parts = if a.nrows() > SMALL_ORDER {
        multishift(&balanced.matrix, want_vectors)?
    } else if T::COMPLEX {
        from_schur(&complex_schur(&to_complex(&balanced.matrix))?, want_vectors)?
    } else {
        from_schur(&real_schur(&balanced.matrix.map(|x| x.real()))?, want_vectors)?
    };
    parts.values.iter_mut().for_each(|value| *value *= scale);
    if want_vectors {
        parts.vectors = balanced.restore(&parts.vectors);
        for j in 0..a.ncols() {
            normalize(column_mut(&mut parts.vectors, j), !T::COMPLEX);
            if !T::COMPLEX
                && j > 0
                && parts.values[j].im < 0.0
                && parts.values[j] == parts.values[j - 1].conj()
            {
                let partner = parts.vectors.column(j - 1).conjugate();
                parts.vectors.set_column(j, &partner);
            }
        }
    }
    Ok(parts)
}

/// Gives unit length, and makes the largest element real: positive too, unless `keep_sign`.
fn normalize(vector: &mut [Complex64], keep_sign: bool) {
    let peak = (0..vector.len())
        .fold(0, |peak, i| if vector[i].norm() > vector[peak].norm() { i } else { peak });
    let sign = if keep_sign && vector[peak].re < 0.0 { -1.0 } else { 1.0 };
    let turn = vector[peak].phase().conj() * sign;
    let length = euclidean_norm(vector);
    vector.iter_mut().for_each(|x| *x = *x * turn / length);
    vector[peak].im = 0.0;
}

fn multishift<T: Field>(a: &DMatrix<T>, want_vectors: bool) -> Result<Eigen> {
    let failed = |_| err!("eig: failed to converge");
    if !want_vectors {
        return Ok(Eigen {
            values: iterate(a, |a| a.eigenvalues())?.map_err(failed)?,
            vectors: zeros(0, 0)?,
        });
    }
    let parts = iterate(a, |a| a.eigen())?.map_err(failed)?;
    Ok(Eigen {
        values: parts.S().column_vector().iter().copied().collect(),
        vectors: from_view(parts.U())?,
    })
}

fn from_schur<T: Field>(schur: &Similar<T>, want_vectors: bool) -> Result<Eigen> {
    let values = schur.eigenvalues();
    if !want_vectors {
        return Ok(Eigen { values, vectors: zeros(0, 0)? });
    }
    let form = to_complex(&schur.form);
    let mut vectors = zeros(values.len(), values.len())?;
    let mut k = 0;
    while k < values.len() {
        let size = schur.block_size(k);
        back_substitute(&form, k, size, values[k], column_mut(&mut vectors, k));
        if size == 2 {
            let partner = vectors.column(k).conjugate();
            vectors.set_column(k + 1, &partner);
        }
        k += size;
    }
    Ok(Eigen { values, vectors: multiply(&to_complex(&schur.basis), &vectors)? })
}

/// Fills `x` with the eigenvector of the Schur form `t` for `value`, whose block starts at `k`.
fn back_substitute(
    t: &DMatrix<Complex64>,
    k: usize,
    size: usize,
    value: Complex64,
    x: &mut [Complex64],
) {
    x[k] = Complex64::ONE;
    if size == 2 && t[(k, k + 1)].norm() >= t[(k + 1, k)].norm() {
        x[k + 1] = Complex64::I * (value.im / t[(k, k + 1)].re);
    } else if size == 2 {
        (x[k], x[k + 1]) = ((-value.im / t[(k + 1, k)].re).into(), Complex64::I);
    }
    // A repeated eigenvalue would divide by zero.
    let floor = (f64::EPSILON * value.l1_norm()).max(1e-290);
    let safe = |pivot: Complex64| if pivot.l1_norm() < floor { floor.into() } else { pivot };
    let mut block = k..k + size;
    while block.start > 0 {
        for j in block.clone() {
            let factor = -x[j];
            add_multiple(&mut x[..block.start], factor, column(t, j));
        }
        let i = block.start - 1;
        let d = t[(i, i)] - value;
        if i > 0 && t[(i, i - 1)] != Complex64::ZERO {
            let a = t[(i - 1, i - 1)] - value;
            let b = t[(i - 1, i)];
            let c = t[(i, i - 1)];
            let scale = a.l1_norm() + b.l1_norm() + c.l1_norm();
            let [a, b, c, d] = [a, b, c, d].map(|z| z / scale);
            let pivot = safe((a * d - b * c) * scale);
            (x[i - 1], x[i]) =
                ((d * x[i - 1] - b * x[i]).over(pivot), (a * x[i] - c * x[i - 1]).over(pivot));
            block = i - 1..i + 1;
        } else {
            x[i] = x[i].over(safe(d));
            block = i..i + 1;
        }
        let growth = x[block.start].l1_norm();
        if growth > 1e8 {
            x.iter_mut().for_each(|x| *x /= growth);
        }
    }
}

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
    let mut parts =
        if rcond(b) > 1e-3 { eigen(&solve(b, a)?.x, true, true)? } else { shift_and_invert(a, b)? };
    for mut vector in parts.vectors.column_iter_mut() {
        let largest = vector.iter().fold(f64::MIN_POSITIVE, |most, z| most.max(z.l1_norm()));
        vector.unscale_mut(largest);
    }
    Ok(parts)
}

/// For a `b` that is singular or nearly so: the eigenvalues of `(a - shift * b) \ b` are
/// `1 / (value - shift)`, and the best of a few shifts leaves that system well conditioned.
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
