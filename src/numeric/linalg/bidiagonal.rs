//! The singular value decomposition of a bidiagonal matrix, by Demmel and Kahan's QR iteration.

use nalgebra::DMatrix;

use super::field::Field;
use super::rotation::{Chase, ROUNDOFF, Svd2x2, givens, rotate_real};
use crate::error::{Result, bail};
use crate::limits::check_interrupt;

/// An off-diagonal element this small relative to its neighbours is deflated to zero.
const TOLERANCE: f64 = 98.7 * ROUNDOFF;

/// The factorisation `u * B * v'`, where `B` is real and upper bidiagonal. If no singular vectors
/// are wanted, `u` and `v` have no rows, so that updating them costs nothing.
pub(super) struct Bidiagonal<T> {
    pub u: DMatrix<T>,
    pub diagonal: Vec<f64>,
    pub superdiagonal: Vec<f64>,
    pub v: DMatrix<T>,
}

impl<T: Field> Bidiagonal<T> {
    /// The factorisation of the adjoint. Givens rotations make its `B` upper bidiagonal again.
    pub fn adjoint(self) -> Self {
        let Self { u: v, diagonal: mut d, superdiagonal: mut e, v: mut u } = self;
        for i in 0..e.len() {
            let (c, s, r) = givens(d[i], e[i]);
            (d[i], e[i], d[i + 1]) = (r, s * d[i + 1], c * d[i + 1]);
            rotate_real(&mut u, (i, i + 1), c, s);
        }
        Self { u, diagonal: d, superdiagonal: e, v }
    }

    /// Leaves the singular values on the diagonal, largest first.
    pub fn diagonalize(&mut self) -> Result<()> {
        let order = self.diagonal.len();
        let floor = self.negligible();
        let mut end = order;
        let mut sweeps = 0;
        let mut previous: Option<(usize, usize, bool)> = None;
        while end > 1 {
            check_interrupt()?;
            let last = end - 1;
            let first = (0..last)
                .rfind(|&i| self.superdiagonal[i].abs() <= floor)
                .map_or(0, |split| split + 1);
            if first + 1 >= last {
                if first < last {
                    self.solve_2x2(first);
                }
                end = first;
                continue;
            }
            // The bulge is chased towards the smaller end, and keeps its direction within one
            // block.
            let downward = match previous {
                Some((old_first, old_last, downward)) if first <= old_last && last >= old_first => {
                    downward
                }
                _ => self.diagonal[first].abs() >= self.diagonal[last].abs(),
            };
            let chase = Chase { from: if downward { first } else { last }, downward };
            let Some(smallest) = self.deflate_or_bound(chase, last - first) else { continue };
            previous = Some((first, last, downward));
            sweeps += 1;
            if sweeps > 60 * order {
                bail!("svd: failed to converge");
            }
            let block = self.diagonal[first..=last].iter().chain(&self.superdiagonal[first..last]);
            let largest = block.fold(0.0, |most: f64, x| most.max(x.abs()));
            let graded = order as f64 * TOLERANCE * (smallest / largest) <= ROUNDOFF;
            self.sweep(chase, last - first, graded);
        }
        self.sort();
        Ok(())
    }

    fn negligible(&self) -> f64 {
        let mut bound = self.diagonal[0].abs();
        let mut smallest = bound;
        for (d, e) in self.diagonal[1..].iter().zip(&self.superdiagonal) {
            if smallest == 0.0 {
                break;
            }
            bound = d.abs() * (bound / (bound + e.abs()));
            smallest = smallest.min(bound);
        }
        let order = self.diagonal.len() as f64;
        (TOLERANCE * smallest / order.sqrt()).max(6.0 * order * order * f64::MIN_POSITIVE)
    }

    fn solve_2x2(&mut self, i: usize) {
        let pair = Svd2x2::new(self.diagonal[i], self.superdiagonal[i], self.diagonal[i + 1]);
        self.diagonal[i..i + 2].copy_from_slice(&pair.values);
        self.superdiagonal[i] = 0.0;
        rotate_real(&mut self.u, (i, i + 1), pair.left.0, pair.left.1);
        rotate_real(&mut self.v, (i, i + 1), pair.right.0, pair.right.1);
    }

    /// The convergence test. Deflates a negligible off-diagonal element and returns `None`, or else
    /// returns an estimate of the block's smallest singular value.
    fn deflate_or_bound(&mut self, chase: Chase, steps: usize) -> Option<f64> {
        let d = &self.diagonal;
        let e = &mut self.superdiagonal;
        if e[chase.off_diagonal(steps - 1)].abs() <= TOLERANCE * d[chase.node(steps)].abs() {
            e[chase.off_diagonal(steps - 1)] = 0.0;
            return None;
        }
        let mut bound = d[chase.from].abs();
        let mut smallest = bound;
        for k in 0..steps {
            let off_diagonal = &mut e[chase.off_diagonal(k)];
            if off_diagonal.abs() <= TOLERANCE * bound {
                *off_diagonal = 0.0;
                return None;
            }
            bound = d[chase.node(k + 1)].abs() * (bound / (bound + off_diagonal.abs()));
            smallest = smallest.min(bound);
        }
        Some(smallest)
    }

    /// One implicit QR sweep. A `graded` block takes a zero shift, which preserves the relative
    /// accuracy of its small singular values.
    fn sweep(&mut self, chase: Chase, steps: usize, graded: bool) {
        let off_diagonal = chase.off_diagonal(steps - 1);
        let corner = Svd2x2::new(
            self.diagonal[off_diagonal],
            self.superdiagonal[off_diagonal],
            self.diagonal[off_diagonal + 1],
        );
        let shift = corner.values[1].abs();
        if graded || (shift / self.diagonal[chase.from]).powi(2) < ROUNDOFF {
            self.sweep_without_shift(chase, steps);
        } else {
            self.sweep_with_shift(chase, steps, shift);
        }
    }

    fn rotate_vectors(&mut self, chase: Chase, k: usize, first: (f64, f64), second: (f64, f64)) {
        let (right, left) = if chase.downward { (first, second) } else { (second, first) };
        rotate_real(&mut self.v, chase.pair(k), right.0, right.1);
        rotate_real(&mut self.u, chase.pair(k), left.0, left.1);
    }

    fn sweep_without_shift(&mut self, chase: Chase, steps: usize) {
        let mut cosine = 1.0;
        let mut outer = (1.0, 0.0);
        for k in 0..steps {
            let d = &mut self.diagonal;
            let e = &mut self.superdiagonal;
            let (c, s, r) = givens(d[chase.node(k)] * cosine, e[chase.off_diagonal(k)]);
            if k > 0 {
                e[chase.off_diagonal(k - 1)] = outer.1 * r;
            }
            (outer.0, outer.1, d[chase.node(k)]) = givens(outer.0 * r, d[chase.node(k + 1)] * s);
            cosine = c;
            self.rotate_vectors(chase, k, (c, s), outer);
        }
        let rest = self.diagonal[chase.node(steps)] * cosine;
        self.diagonal[chase.node(steps)] = rest * outer.0;
        self.superdiagonal[chase.off_diagonal(steps - 1)] = rest * outer.1;
    }

    fn sweep_with_shift(&mut self, chase: Chase, steps: usize, shift: f64) {
        let head = self.diagonal[chase.from];
        let mut f = (head.abs() - shift) * (head.signum() + shift / head);
        let mut bulge = self.superdiagonal[chase.off_diagonal(0)];
        for k in 0..steps {
            let d = &mut self.diagonal;
            let e = &mut self.superdiagonal;
            let (here, next) = chase.pair(k);
            let off_diagonal = chase.off_diagonal(k);
            let (c, s, r) = givens(f, bulge);
            if k > 0 {
                e[chase.off_diagonal(k - 1)] = r;
            }
            (f, e[off_diagonal]) =
                (c * d[here] + s * e[off_diagonal], c * e[off_diagonal] - s * d[here]);
            (bulge, d[next]) = (s * d[next], c * d[next]);
            let (c2, s2, r) = givens(f, bulge);
            d[here] = r;
            (f, d[next]) =
                (c2 * e[off_diagonal] + s2 * d[next], c2 * d[next] - s2 * e[off_diagonal]);
            if k + 1 < steps {
                bulge = s2 * e[chase.off_diagonal(k + 1)];
                e[chase.off_diagonal(k + 1)] *= c2;
            }
            self.rotate_vectors(chase, k, (c, s), (c2, s2));
        }
        self.superdiagonal[chase.off_diagonal(steps - 1)] = f;
    }

    fn sort(&mut self) {
        for (j, value) in self.diagonal.iter_mut().enumerate() {
            if *value < 0.0 {
                self.v.column_mut(j).neg_mut();
            }
            *value = value.abs();
        }
        for end in (1..self.diagonal.len()).rev() {
            let least =
                (0..=end).fold(
                    0,
                    |least, j| if self.diagonal[j] <= self.diagonal[least] { j } else { least },
                );
            self.diagonal.swap(least, end);
            self.u.swap_columns(least, end);
            self.v.swap_columns(least, end);
        }
    }
}
