//! The singular value decomposition, and the pseudoinverse.

use faer::MatRef;
use nalgebra::DMatrix;

use super::bidiagonal::Bidiagonal;
use super::field::{Field, SMALL_ORDER, all_finite, from_view, identity, iterate, view_mut, zeros};
use super::product::{Form, multiply, product};
use super::qr::{Qr, qr};
use super::reflector::{Reflector, accumulate};
use super::scaling::magnitude;
use super::verify::{is_orthonormal, maps_onto};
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
        through_triangle(a, vectors)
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

/// A long matrix is first cut down to a square triangle.
fn through_triangle<T: Field>(a: &DMatrix<T>, vectors: Vectors) -> Result<Svd<T>> {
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

/// `a` has at least as many rows as columns.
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
    Ok(Bidiagonal { u, diagonal: images(&left), above: images(&right), v })
}

/// faer's methods. `None` if they fail, or if their result does not pass the checks.
fn blocked_svd<T: Field>(a: &DMatrix<T>, vectors: Vectors) -> Result<Option<Svd<T>>> {
    let found = match vectors {
        Vectors::None => {
            let Some(mut values) = iterate(a, values_by_qr_iteration)? else { return Ok(None) };
            values.sort_by(|a, b| b.total_cmp(a));
            return Ok(Some(Svd { u: zeros(0, 0)?, values, v: zeros(0, 0)? }));
        }
        Vectors::Thin => iterate(a, |a| a.thin_svd())?,
        Vectors::Full => iterate(a, |a| a.svd())?,
    };
    let Ok(found) = found else { return Ok(None) };
    // Divide and conquer leaves the values out of order where many of them deflate.
    let values: Vec<f64> = found.S().column_vector().iter().map(|value| value.real()).collect();
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&i, &j| values[j].total_cmp(&values[i]));
    let sorted = |side: MatRef<'_, T>| {
        let mut columns = from_view(side)?;
        for (to, &from) in order.iter().enumerate().filter(|&(to, &from)| to != from) {
            view_mut(&mut columns).col_mut(to).copy_from(side.col(from));
        }
        Ok::<_, crate::error::Error>(columns)
    };
    let u = sorted(found.U())?;
    let v = sorted(found.V())?;
    let values: Vec<f64> = order.iter().map(|&k| values[k]).collect();
    let is_sound = is_orthonormal(&u)?
        && is_orthonormal(&v)?
        && maps_onto(a, &v, &u, |k| T::from_real(values[k]))?;
    Ok(is_sound.then_some(Svd { u, values, v }))
}

/// Values without vectors cannot be checked, so they avoid divide and conquer. It would save nothing.
fn values_by_qr_iteration<T: Field>(a: MatRef<'_, T>) -> Option<Vec<f64>> {
    use faer::dyn_stack::{MemBuffer, MemStack};
    use faer::linalg::svd::{ComputeSvdVectors::No, SvdParams, svd, svd_scratch};

    let params = SvdParams { recursion_threshold: usize::MAX, ..faer::Auto::<T>::auto() };
    let par = faer::get_global_parallelism();
    let mut values = faer::diag::Diag::<T>::zeros(a.nrows().min(a.ncols()));
    let mut scratch =
        MemBuffer::new(svd_scratch::<T>(a.nrows(), a.ncols(), No, No, par, params.into()));
    svd(a, values.as_mut(), None, None, par, MemStack::new(&mut scratch), params.into()).ok()?;
    values
        .column_vector()
        .iter()
        .map(|value| Some(value.real()).filter(|x| x.is_finite()))
        .collect()
}
