//! LU with partial pivoting for a matrix that nearly fills a band, such as a tridiagonal one.

use super::{Csc, Scalar};
use crate::error::Result;
use crate::limits::{check_interrupt, try_filled, try_with_capacity};

pub(super) struct Banded<T> {
    lower: usize,
    /// The upper bandwidth of `U`, including the fill-in from row interchanges.
    upper: usize,
    /// Each column from `upper` above the diagonal to `lower` below it.
    band: Vec<T>,
    pivots: Vec<usize>,
}

impl<T: Scalar> Banded<T> {
    /// Factors `a`, which has the given bandwidths. Returns `None` if a pivot is zero.
    pub fn new(a: &Csc<T>, lower: usize, upper: usize) -> Result<Option<Self>> {
        let n = a.cols;
        let upper = lower + upper;
        let mut band = try_filled(T::zero(), n.saturating_mul(lower + upper + 1))?;
        let at = |row: usize, col: usize| col * (lower + upper) + upper + row;
        a.triplets().for_each(|(row, col, x)| band[at(row, col)] = x);
        let mut pivots = try_with_capacity(n)?;
        for k in 0..n {
            check_interrupt()?;
            let below = lower.min(n - 1 - k);
            let size = |row| band[at(row, k)].norm1();
            let pivot = (k + 1..=k + below)
                .fold(k, |best, row| if size(row) > size(best) { row } else { best });
            let divisor = band[at(pivot, k)];
            if divisor.is_zero() {
                return Ok(None);
            }
            pivots.push(pivot);
            band.swap(at(k, k), at(pivot, k));
            band[at(k + 1, k)..][..below].iter_mut().for_each(|x| *x = x.over(divisor));
            for col in k + 1..n.min(k + upper + 1) {
                band.swap(at(k, col), at(pivot, col));
                let factor = band[at(k, col)];
                if !factor.is_zero() {
                    let (done, rest) = band.split_at_mut(at(k + 1, col));
                    rest[..below]
                        .iter_mut()
                        .zip(&done[at(k + 1, k)..])
                        .for_each(|(x, &l)| *x -= l * factor);
                }
            }
        }
        Ok(Some(Self { lower, upper, band, pivots }))
    }

    /// The part of a column above the diagonal, its diagonal element, and the part below.
    #[inline]
    fn column(&self, k: usize) -> (&[T], T, &[T]) {
        let middle = k * (self.lower + self.upper + 1) + self.upper;
        let below = self.lower.min(self.pivots.len() - 1 - k);
        (
            &self.band[middle - self.upper.min(k)..middle],
            self.band[middle],
            &self.band[middle + 1..][..below],
        )
    }

    pub fn solve(&self, x: &mut [T]) {
        for (k, &pivot) in self.pivots.iter().enumerate() {
            x.swap(k, pivot);
            let factor = x[k];
            x[k + 1..].iter_mut().zip(self.column(k).2).for_each(|(x, &l)| *x -= l * factor);
        }
        for k in (0..x.len()).rev() {
            let (above, diagonal, _) = self.column(k);
            let factor = x[k].over(diagonal);
            x[k] = factor;
            x[k - above.len()..].iter_mut().zip(above).for_each(|(x, &u)| *x -= u * factor);
        }
    }

    pub fn solve_adjoint(&self, x: &mut [T]) {
        let less = |start: T, column: &[T], x: &[T]| {
            column.iter().zip(x).fold(start, |sum, (&element, &x)| sum - element.conjugate() * x)
        };
        for k in 0..x.len() {
            let (above, diagonal, _) = self.column(k);
            x[k] = less(x[k], above, &x[k - above.len()..]).over(diagonal.conjugate());
        }
        for (k, &pivot) in self.pivots.iter().enumerate().rev() {
            x[k] = less(x[k], self.column(k).2, &x[k + 1..]);
            x.swap(k, pivot);
        }
    }
}
