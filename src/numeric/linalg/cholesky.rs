//! Cholesky factorisation.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor;
use nalgebra::DMatrix;

use super::field::{Field, column, threads, view_mut};
use super::norms::dot;

const UNBLOCKED_ORDER: usize = 48;

/// The upper triangular `R` with `R' * R = A`, reading the upper triangle of `A`.
///
/// Where `A` is not positive definite, the error is the factor of the largest leading block that
/// is.
pub fn cholesky<T: Field>(a: &DMatrix<T>) -> Result<DMatrix<T>, DMatrix<T>> {
    let order = a.nrows();
    if order <= UNBLOCKED_ORDER {
        return unblocked(a);
    }
    let mut lower = a.adjoint();
    let par = threads(a.len().saturating_mul(order) / 16);
    let mut scratch =
        MemBuffer::new(factor::cholesky_in_place_scratch::<T>(order, par, Default::default()));
    let stack = MemStack::new(&mut scratch);
    match factor::cholesky_in_place(
        view_mut(&mut lower),
        Default::default(),
        par,
        stack,
        Default::default(),
    ) {
        Ok(_) => {
            lower.fill_upper_triangle(T::zero(), 1);
            Ok(lower.adjoint())
        }
        Err(factor::LltError::NonPositivePivot { index }) => {
            let leading = a.view((0, 0), (index, index)).into_owned();
            Err(cholesky(&leading).unwrap_or_else(|smaller| smaller))
        }
    }
}

fn unblocked<T: Field>(a: &DMatrix<T>) -> Result<DMatrix<T>, DMatrix<T>> {
    let mut r = a.upper_triangle();
    for j in 0..a.ncols() {
        for i in 0..j {
            r[(i, j)] = (r[(i, j)] - dot(&column(&r, i)[..i], &column(&r, j)[..i]))
                .unscale(r[(i, i)].real());
        }
        let square = (r[(j, j)] - dot(&column(&r, j)[..j], &column(&r, j)[..j])).real();
        if square <= 0.0 || square.is_nan() {
            return Err(r.view((0, 0), (j, j)).into_owned());
        }
        r[(j, j)] = T::from_real(square.sqrt());
    }
    Ok(r)
}
