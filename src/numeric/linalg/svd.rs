//! The singular value decomposition, and the pseudoinverse.

use nalgebra::DMatrix;

use super::bidiagonal::Bidiagonal;
use super::field::{
    Field, SMALL_ORDER, all_finite, from_view, identity, iterate, magnitude, zeros,
};
use super::product::{Form, multiply, product};
use super::qr::{Qr, qr};
use super::reflector::{Reflector, accumulate};
use crate::error::{Result, bail, err};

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
    } else if short > SMALL_ORDER {
        divide_and_conquer(a, vectors)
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

fn divide_and_conquer<T: Field>(a: &DMatrix<T>, vectors: Vectors) -> Result<Svd<T>> {
    let failed = |_| err!("svd: failed to converge");
    if vectors == Vectors::None {
        return Ok(Svd {
            u: zeros(0, 0)?,
            values: iterate(a, |a| a.singular_values())?.map_err(failed)?,
            v: zeros(0, 0)?,
        });
    }
    let parts = if vectors == Vectors::Thin {
        iterate(a, |a| a.thin_svd())?
    } else {
        iterate(a, |a| a.svd())?
    }
    .map_err(failed)?;
    let values = parts.S().column_vector().iter().map(|value| value.real()).collect();
    Ok(Svd { u: from_view(parts.U())?, values, v: from_view(parts.V())? })
}
