//! The singular value decomposition, and the pseudoinverse.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::svd::bidiag::{bidiag_in_place, bidiag_in_place_scratch};
use faer::linalg::svd::{ComputeSvdVectors, SvdParams, svd_scratch};
use faer::{Mat, MatRef};
use nalgebra::DMatrix;

use super::bidiagonal::Bidiagonal;
use super::field::{Field, SMALL_ORDER, all_finite, from_view, identity, iterate, view_mut, zeros};
use super::product::{Form, multiply, product};
use super::qr::{Qr, qr};
use super::reflector::{Reflector, accumulate};
use super::scaling::magnitude;
use super::verify::{has_small_residual, is_orthonormal};
use crate::error::{Result, bail};
use crate::limits::check_interrupt;

/// `a = u * diag(values) * v'`, with the largest value first.
pub struct Svd<T> {
    pub u: DMatrix<T>,
    pub values: Vec<f64>,
    pub v: DMatrix<T>,
}

#[derive(Clone, Copy, PartialEq)]
enum Vectors {
    None,
    Thin,
    Full,
}

/// With `economy`, `u` and `v` have a column for each singular value and no more.
pub fn svd<T: Field>(a: &DMatrix<T>, economy: bool) -> Result<Svd<T>> {
    decompose(a, if economy { Vectors::Thin } else { Vectors::Full })
}

pub fn singular_values<T: Field>(a: &DMatrix<T>) -> Result<Vec<f64>> {
    Ok(decompose(a, Vectors::None)?.values)
}

/// Singular values below `tolerance` count as zero. The default is `max(size(a)) * norm(a) * eps`.
pub fn pseudoinverse<T: Field>(a: &DMatrix<T>, tolerance: Option<f64>) -> Result<DMatrix<T>> {
    if a.is_empty() || !all_finite(a) {
        return Ok(DMatrix::from_element(a.ncols(), a.nrows(), T::from_real(f64::NAN)));
    }
    let Svd { u, values, mut v } = svd(a, true)?;
    let tolerance = tolerance.unwrap_or(a.nrows().max(a.ncols()) as f64 * values[0] * f64::EPSILON);
    for (mut column, &value) in v.column_iter_mut().zip(&values) {
        column.scale_mut(if value >= tolerance.max(f64::MIN_POSITIVE) { 1.0 / value } else { 0.0 });
    }
    product(&v, Form::Plain, &u, Form::Adjoint)
}

fn decompose<T: Field>(a: &DMatrix<T>, vectors: Vectors) -> Result<Svd<T>> {
    let (rows, columns) = a.shape();
    if a.is_empty() {
        let side = |order| identity(order, if vectors == Vectors::Full { order } else { 0 });
        return Ok(Svd { u: side(rows)?, values: Vec::new(), v: side(columns)? });
    }
    if !all_finite(a) {
        bail!("svd: cannot take SVD of matrix containing Inf or NaN values");
    }
    let scale = magnitude(a);
    if scale != 1.0 {
        let mut parts = decompose(&a.unscale(scale), vectors)?;
        parts.values.iter_mut().for_each(|value| *value *= scale);
        return Ok(parts);
    }
    let short = rows.min(columns);
    let long = rows.max(columns);
    if long > short && long >= short * 8 / 5 {
        svd_after_qr(a, vectors)
    } else if short > SMALL_ORDER
        && let Some(parts) = blocked_svd(a, vectors)?
    {
        Ok(parts)
    } else {
        let mut parts = if rows >= columns {
            bidiagonalize(a.clone(), vectors)?
        } else {
            bidiagonalize(a.adjoint(), vectors)?.adjoint()
        };
        parts.diagonalize()?;
        Ok(Svd { u: parts.u, values: parts.diagonal, v: parts.v })
    }
}

/// The SVD of a very tall or wide matrix, which QR first reduces to a square triangular one.
fn svd_after_qr<T: Field>(a: &DMatrix<T>, vectors: Vectors) -> Result<Svd<T>> {
    let tall = a.nrows() > a.ncols();
    let economy = vectors != Vectors::Full;
    let Qr { mut q, r } = if tall { qr(a, economy)? } else { qr(&a.adjoint(), economy)? };
    let order = r.ncols();
    let square = if tall { r.rows(0, order).into_owned() } else { r.rows(0, order).adjoint() };
    let mut parts = decompose(&square, vectors)?;
    if vectors != Vectors::None {
        let side = if tall { &mut parts.u } else { &mut parts.v };
        let leading = multiply(&q.columns(0, order).into_owned(), side)?;
        q.columns_mut(0, order).copy_from(&leading);
        *side = q;
    }
    Ok(parts)
}

/// Golub-Kahan bidiagonalisation by Householder reflectors. `a` must have at least as many rows as
/// columns.
fn bidiagonalize<T: Field>(mut a: DMatrix<T>, vectors: Vectors) -> Result<Bidiagonal<T>> {
    let (rows, columns) = a.shape();
    let mut left = Vec::new();
    let mut right = Vec::new();
    for k in 0..columns {
        check_interrupt()?;
        left.push(Reflector::eliminate(&mut a, k, k));
        if k + 1 < columns {
            let reflector =
                Reflector::new(k + 1, (k + 1..columns).map(|j| a[(k, j)].conjugate()).collect());
            reflector.apply_right(&mut a, k + 1..rows);
            right.push(reflector);
        }
    }
    let (u, v) = match vectors {
        Vectors::None => (zeros(0, columns)?, zeros(0, columns)?),
        Vectors::Thin => (accumulate(&left, rows, columns)?, accumulate(&right, columns, columns)?),
        Vectors::Full => (accumulate(&left, rows, rows)?, accumulate(&right, columns, columns)?),
    };
    let images =
        |reflectors: &[Reflector<T>]| reflectors.iter().map(|reflector| reflector.image).collect();
    Ok(Bidiagonal { u, diagonal: images(&left), superdiagonal: images(&right), v })
}

/// The SVD by faer's blocked routines. Returns `None` if they fail, or if the result fails the
/// residual and orthogonality checks.
fn blocked_svd<T: Field>(a: &DMatrix<T>, vectors: Vectors) -> Result<Option<Svd<T>>> {
    let found = match vectors {
        // Values without vectors could not be checked, so they come from our own iteration.
        Vectors::None => {
            let [diagonal, superdiagonal] = iterate(a, blocked_bidiagonal)?;
            let none = zeros(0, diagonal.len())?;
            let mut parts = Bidiagonal { u: none.clone(), diagonal, superdiagonal, v: none };
            parts.diagonalize()?;
            return Ok(Some(Svd { u: parts.u, values: parts.diagonal, v: parts.v }));
        }
        Vectors::Thin => iterate(a, |a| divide_and_conquer(a, ComputeSvdVectors::Thin))?,
        Vectors::Full => iterate(a, |a| divide_and_conquer(a, ComputeSvdVectors::Full))?,
    };
    let Some((u, values, v)) = found else { return Ok(None) };
    // Divide and conquer leaves the values out of order where many of them deflate.
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&i, &j| values[j].total_cmp(&values[i]));
    let sorted = |side: Mat<T>| -> Result<DMatrix<T>> {
        let mut columns = from_view(side.as_ref())?;
        for (to, &from) in order.iter().enumerate().filter(|&(to, &from)| to != from) {
            view_mut(&mut columns).col_mut(to).copy_from(side.col(from));
        }
        Ok(columns)
    };
    let u = sorted(u)?;
    let v = sorted(v)?;
    let values: Vec<f64> = order.iter().map(|&k| values[k]).collect();
    let is_accurate = is_orthonormal(&u)?
        && is_orthonormal(&v)?
        && has_small_residual(a, &v, &u, |k| T::from_real(values[k]))?;
    Ok(is_accurate.then_some(Svd { u, values, v }))
}

fn divide_and_conquer<T: Field>(
    a: MatRef<'_, T>,
    vectors: ComputeSvdVectors,
) -> Option<(Mat<T>, Vec<f64>, Mat<T>)> {
    /// The order of the smallest subproblems. faer's QR iteration on a subproblem can stall if rows
    /// repeat, and the time until it gives up grows with the cube of this order.
    const LEAF_ORDER: usize = 24;
    let (rows, columns) = a.shape();
    let short = rows.min(columns);
    let side =
        |order| Mat::zeros(order, if vectors == ComputeSvdVectors::Full { order } else { short });
    let mut u = side(rows);
    let mut v = side(columns);
    let mut values = faer::diag::Diag::<T>::zeros(short);
    let params = SvdParams { recursion_threshold: LEAF_ORDER, ..faer::Auto::<T>::auto() };
    let par = faer::get_global_parallelism();
    let mut scratch =
        MemBuffer::new(svd_scratch::<T>(rows, columns, vectors, vectors, par, params.into()));
    let stack = MemStack::new(&mut scratch);
    faer::linalg::svd::svd(
        a,
        values.as_mut(),
        Some(u.as_mut()),
        Some(v.as_mut()),
        par,
        stack,
        params.into(),
    )
    .ok()?;
    Some((u, values.column_vector().iter().map(|value| value.real()).collect(), v))
}

/// The diagonal and the superdiagonal of a real bidiagonal matrix with the singular values of `a`.
fn blocked_bidiagonal<T: Field>(a: MatRef<'_, T>) -> [Vec<f64>; 2] {
    let mut tall = if a.nrows() < a.ncols() { a.transpose() } else { a }.to_owned();
    let (rows, columns) = tall.shape();
    let par = faer::get_global_parallelism();
    let mut scratch =
        MemBuffer::new(bidiag_in_place_scratch::<T>(rows, columns, par, Default::default()));
    let [mut left, mut right] = [columns, columns - 1].map(|len| Mat::zeros(1, len));
    let stack = MemStack::new(&mut scratch);
    bidiag_in_place(tall.as_mut(), left.as_mut(), right.as_mut(), par, stack, Default::default());
    [0, 1].map(|superdiagonal| {
        (0..columns - superdiagonal).map(|k| tall[(k, k + superdiagonal)].modulus()).collect()
    })
}
