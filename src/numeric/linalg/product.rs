//! Matrix products, with either factor transposed in place.

use std::borrow::Cow;

use faer::linalg::matmul::triangular::BlockStructure;
use faer::linalg::matmul::{matmul, triangular};
use faer::{Accum, MatRef};
use nalgebra::DMatrix;

use super::field::{Field, add_multiple, column, column_mut, threads, view, view_mut, zeros};
use crate::error::Result;
use crate::numeric::simd;

/// The number of multiplications up to which plain loops are faster than a blocked kernel.
const TINY_WORK: usize = 600;

/// How a factor enters a product.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Plain,
    Transposed,
    Adjoint,
}

impl Form {
    fn shape<T: Field>(self, a: &DMatrix<T>) -> (usize, usize) {
        if self == Self::Plain { a.shape() } else { (a.ncols(), a.nrows()) }
    }

    #[inline]
    fn conjugate<T: Field>(self, x: T) -> T {
        if self == Self::Adjoint { x.conjugate() } else { x }
    }

    #[inline]
    fn element<T: Field>(self, a: &DMatrix<T>, i: usize, j: usize) -> T {
        if self == Self::Plain { a[(i, j)] } else { self.conjugate(a[(j, i)]) }
    }

    fn conjugated<T: Field>(self, a: &DMatrix<T>) -> Cow<'_, DMatrix<T>> {
        if T::COMPLEX && self == Self::Adjoint {
            Cow::Owned(a.conjugate())
        } else {
            Cow::Borrowed(a)
        }
    }

    fn transposed<T: Field>(self, a: &DMatrix<T>) -> MatRef<'_, T> {
        if self == Self::Plain { view(a) } else { view(a).transpose() }
    }
}

pub fn multiply<T: Field>(a: &DMatrix<T>, b: &DMatrix<T>) -> Result<DMatrix<T>> {
    product(a, Form::Plain, b, Form::Plain)
}

/// The inner sizes must agree. `A' * A` and `A * A'` come out exactly symmetric.
pub fn product<T: Field>(
    a: &DMatrix<T>,
    a_form: Form,
    b: &DMatrix<T>,
    b_form: Form,
) -> Result<DMatrix<T>> {
    let (rows, inner) = a_form.shape(a);
    let (_, columns) = b_form.shape(b);
    let mut c = zeros(rows, columns)?;
    let work = c.len().saturating_mul(inner);
    if c.len() == 1 && !T::COMPLEX {
        c[0] = inner_product(a.as_slice(), b.as_slice());
    } else if work > TINY_WORK {
        blocked_product(&mut c, a, a_form, b, b_form, work);
    } else if work > 0 {
        tiny_product(&mut c, a, a_form, b, b_form);
    }
    Ok(c)
}

/// The unconjugated inner product. Short vectors are summed in index order, and long ones in a
/// fixed number of partial sums.
#[inline]
pub fn inner_product<T: Field>(a: &[T], b: &[T]) -> T {
    const RUNNING_SUMS: usize = 16;
    let in_order =
        |start: T, a: &[T], b: &[T]| a.iter().zip(b).fold(start, |sum, (&x, &y)| sum + x * y);
    if a.len() <= TINY_WORK {
        return in_order(T::zero(), a, b);
    }
    let (a_blocks, a_rest) = a.as_chunks::<RUNNING_SUMS>();
    let (b_blocks, b_rest) = b.as_chunks::<RUNNING_SUMS>();
    let sums = simd::run(|| {
        let add = |sums: [T; RUNNING_SUMS], (a, b): (&[T; RUNNING_SUMS], &[T; RUNNING_SUMS])| {
            std::array::from_fn(|k| sums[k] + a[k] * b[k])
        };
        a_blocks.iter().zip(b_blocks).fold([T::zero(); RUNNING_SUMS], add)
    });
    in_order(sums.into_iter().fold(T::zero(), |total, sum| total + sum), a_rest, b_rest)
}

/// Sums in index order without fused multiply-adds, so that every machine gets the same bits.
fn tiny_product<T: Field>(
    c: &mut DMatrix<T>,
    a: &DMatrix<T>,
    a_form: Form,
    b: &DMatrix<T>,
    b_form: Form,
) {
    for j in 0..c.ncols() {
        let out = column_mut(c, j);
        if a_form == Form::Plain {
            for k in 0..a.ncols() {
                add_multiple(out, b_form.element(b, k, j), column(a, k));
            }
        } else {
            for (i, out) in out.iter_mut().enumerate() {
                let terms = column(a, i).iter().enumerate();
                *out = terms.fold(T::zero(), |sum, (k, &x)| {
                    sum + a_form.conjugate(x) * b_form.element(b, k, j)
                });
            }
        }
    }
}

fn blocked_product<T: Field>(
    c: &mut DMatrix<T>,
    a: &DMatrix<T>,
    a_form: Form,
    b: &DMatrix<T>,
    b_form: Form,
    work: usize,
) {
    let left = a_form.conjugated(a);
    let right = b_form.conjugated(b);
    let left = a_form.transposed(&left);
    let right = b_form.transposed(&right);
    let is_gram =
        (a_form == Form::Plain) != (b_form == Form::Plain) && (std::ptr::eq(a, b) || a == b);
    if !is_gram || c.len() == 1 {
        // A matrix-vector product is limited by memory bandwidth, so threads pay off at a smaller
        // size.
        let weight = if c.nrows().min(c.ncols()) == 1 { 4 } else { 1 };
        matmul(
            view_mut(c),
            Accum::Replace,
            left,
            right,
            T::one(),
            threads(work.saturating_mul(weight)),
        );
    } else {
        let lower = BlockStructure::TriangularLower;
        let full = BlockStructure::Rectangular;
        triangular::matmul(
            view_mut(c),
            lower,
            Accum::Replace,
            left,
            full,
            right,
            full,
            T::one(),
            threads(work / 2),
        );
    }
    if is_gram {
        mirror_lower(c, if a_form == Form::Plain { b_form } else { a_form });
    }
}

fn mirror_lower<T: Field>(c: &mut DMatrix<T>, form: Form) {
    for j in 0..c.ncols() {
        for i in 0..j {
            c[(i, j)] = form.conjugate(c[(j, i)]);
        }
        if form == Form::Adjoint {
            c[(j, j)] = T::from_real(c[(j, j)].real());
        }
    }
}
