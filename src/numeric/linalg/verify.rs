//! Cheap residual and orthogonality checks of a decomposition. Each multiplies the factors by one
//! pseudorandom vector, which costs O(n^2) against O(n^3) for the decomposition.

use nalgebra::DMatrix;

use super::field::Field;
use super::norms::euclidean_norm;
use super::product::{Form, multiply, product};
use crate::error::Result;

/// A pseudorandom test vector with elements from 0.5 to 1.5.
pub(super) fn probe<T: Field>(len: usize) -> DMatrix<T> {
    DMatrix::from_fn(len, 1, |i, _| T::from_real(scattered(i)))
}

/// Element `k` of a fixed pseudorandom sequence between 0.5 and 1.5.
pub fn scattered(k: usize) -> f64 {
    let mixed = (k as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    0.5 + ((mixed ^ mixed >> 31).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 11) as f64
        / (1u64 << 53) as f64
}

/// Whether two products of a test vector with a matrix of norm `norm` differ only by rounding
/// error. NaN fails the test.
pub(super) fn agree<T: Field>(x: &DMatrix<T>, y: &DMatrix<T>, norm: f64) -> bool {
    euclidean_norm((x - y).as_slice()) <= 30.0 * f64::EPSILON * x.len() as f64 * norm
}

pub(super) fn is_orthonormal<T: Field>(q: &DMatrix<T>) -> Result<bool> {
    let x = probe(q.ncols());
    let back = product(q, Form::Adjoint, &multiply(q, &x)?, Form::Plain)?;
    Ok(agree(&back, &x, (q.nrows() as f64).sqrt()))
}

/// Whether `a * right = left * diag(values)`, for columns of unit length.
pub(super) fn has_small_residual<T: Field>(
    a: &DMatrix<T>,
    right: &DMatrix<T>,
    left: &DMatrix<T>,
    values: impl Fn(usize) -> T,
) -> Result<bool> {
    let x = probe::<T>(right.ncols());
    let shared = right.ncols().min(left.ncols());
    let stretched =
        DMatrix::from_fn(
            left.ncols(),
            1,
            |k, _| {
                if k < shared { x[k] * values(k) } else { T::zero() }
            },
        );
    let image = multiply(a, &multiply(right, &x)?)?;
    Ok(agree(&image, &multiply(left, &stretched)?, euclidean_norm(a.as_slice())))
}
