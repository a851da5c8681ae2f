//! Householder reflectors.

use std::ops::Range;

use nalgebra::DMatrix;

use super::field::{Field, NEAR_UNDERFLOW, add_multiple, column, column_mut, identity};
use super::norms::{dot, euclidean_norm};
use crate::error::Result;
use crate::limits;

/// `H = I - tau * v * v'`, acting on the coordinates from `start` on.
pub(super) struct Reflector<T> {
    start: usize,
    v: Vec<T>,
    tau: T,
    /// The first element of `H' * x`, whose other elements are zero.
    pub image: f64,
}

impl<T: Field> Reflector<T> {
    pub fn new(start: usize, mut x: Vec<T>) -> Self {
        let head = x[0];
        let tail = euclidean_norm(&x[1..]);
        if tail == 0.0 && head.imaginary() == 0.0 {
            x[0] = T::one();
            return Self { start, v: x, tau: T::zero(), image: head.real() };
        }
        let image = -head.modulus().hypot(tail).copysign(head.real());
        if image.abs() < NEAR_UNDERFLOW {
            let lifted = Self::new(start, x.iter().map(|x| x.unscale(NEAR_UNDERFLOW)).collect());
            return Self { image: lifted.image * NEAR_UNDERFLOW, ..lifted };
        }
        x[0] = T::one();
        let gap = head - T::from_real(image);
        x[1..].iter_mut().for_each(|x| *x = x.over(gap));
        Self { start, v: x, tau: -gap.unscale(image), image }
    }

    /// Clears column `j` of `a` below row `start`, and reflects the columns after it likewise.
    pub fn eliminate(a: &mut DMatrix<T>, start: usize, j: usize) -> Self {
        let reflector = Self::new(start, column(a, j)[start..].to_vec());
        let entries = &mut column_mut(a, j)[start..];
        entries.fill(T::zero());
        entries[0] = T::from_real(reflector.image);
        reflector.apply_adjoint(a, j + 1..a.ncols());
        reflector
    }

    /// `a(:, columns) = H' * a(:, columns)`
    pub fn apply_adjoint(&self, a: &mut DMatrix<T>, columns: Range<usize>) {
        self.reflect_columns(self.tau.conjugate(), a, columns);
    }

    fn reflect_columns(&self, tau: T, a: &mut DMatrix<T>, columns: Range<usize>) {
        if tau.is_zero() {
            return;
        }
        for j in columns {
            let entries = &mut column_mut(a, j)[self.start..][..self.v.len()];
            add_multiple(entries, -tau * dot(&self.v, entries), &self.v);
        }
    }

    /// `a(rows, :) = a(rows, :) * H`
    pub fn apply_right(&self, a: &mut DMatrix<T>, rows: Range<usize>) {
        if self.tau.is_zero() {
            return;
        }
        let mut along = vec![T::zero(); rows.len()];
        for (k, &v) in self.v.iter().enumerate() {
            add_multiple(&mut along, v, &column(a, self.start + k)[rows.clone()]);
        }
        for (k, &v) in self.v.iter().enumerate() {
            add_multiple(
                &mut column_mut(a, self.start + k)[rows.clone()],
                -self.tau * v.conjugate(),
                &along,
            );
        }
    }
}

/// Forms the first `columns` columns of the product of `reflectors`, which must be in increasing
/// order of `start`.
pub(super) fn accumulate<T: Field>(
    reflectors: &[Reflector<T>],
    rows: usize,
    columns: usize,
) -> Result<DMatrix<T>> {
    let mut q = identity(rows, columns)?;
    for reflector in reflectors.iter().rev() {
        limits::check_interrupt()?;
        reflector.reflect_columns(reflector.tau, &mut q, reflector.start..columns);
    }
    Ok(q)
}
