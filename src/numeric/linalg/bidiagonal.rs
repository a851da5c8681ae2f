//! The singular value decomposition of a bidiagonal matrix, by Demmel and Kahan's QR iteration.

use nalgebra::DMatrix;

use super::field::Field;
use super::rotation::{ROUNDOFF, SingularPair, Walk, givens, turn};
use crate::error::{Result, bail};
use crate::limits::check_interrupt;

/// An off-diagonal element this small beside its neighbours counts as zero.
const TOLERANCE: f64 = 98.7 * ROUNDOFF;

/// `u * B * v'`, where `B` is real and upper bidiagonal. Without rows, `u` and `v` cost nothing.
pub(super) struct Bidiagonal<T> {
    pub u: DMatrix<T>,
    pub diagonal: Vec<f64>,
    pub above: Vec<f64>,
    pub v: DMatrix<T>,
}

impl<T: Field> Bidiagonal<T> {
    /// The adjoint of the whole, rotated back from lower to upper bidiagonal.
    pub fn adjoint(self) -> Self {
        let Self { u: v, diagonal: mut d, above: mut e, v: mut u } = self;
        for i in 0..e.len() {
            let (c, s, r) = givens(d[i], e[i]);
            (d[i], e[i], d[i + 1]) = (r, s * d[i + 1], c * d[i + 1]);
            turn(&mut u, (i, i + 1), c, s);
        }
        Self { u, diagonal: d, above: e, v }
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
            let first =
                (0..last).rfind(|&i| self.above[i].abs() <= floor).map_or(0, |split| split + 1);
            if first + 1 >= last {
                if first < last {
                    self.solve_pair(first);
                }
                end = first;
                continue;
            }
            // Chase towards the smaller end, and keep the direction while working on the same
            // block.
            let downward = match previous {
                Some((old_first, old_last, downward)) if first <= old_last && last >= old_first => {
                    downward
                }
                _ => self.diagonal[first].abs() >= self.diagonal[last].abs(),
            };
            let walk = Walk { from: if downward { first } else { last }, downward };
            let Some(smallest) = self.split_or_bound(walk, last - first) else { continue };
            previous = Some((first, last, downward));
            sweeps += 1;
            if sweeps > 60 * order {
                bail!("svd: failed to converge");
            }
            let block = self.diagonal[first..=last].iter().chain(&self.above[first..last]);
            let largest = block.fold(0.0, |most: f64, x| most.max(x.abs()));
            let graded = order as f64 * TOLERANCE * (smallest / largest) <= ROUNDOFF;
            self.sweep(walk, last - first, graded);
        }
        self.sort();
        Ok(())
    }

    fn negligible(&self) -> f64 {
        let mut bound = self.diagonal[0].abs();
        let mut smallest = bound;
        for (d, e) in self.diagonal[1..].iter().zip(&self.above) {
            if smallest == 0.0 {
                break;
            }
            bound = d.abs() * (bound / (bound + e.abs()));
            smallest = smallest.min(bound);
        }
        let order = self.diagonal.len() as f64;
        (TOLERANCE * smallest / order.sqrt()).max(6.0 * order * order * f64::MIN_POSITIVE)
    }

    fn solve_pair(&mut self, i: usize) {
        let pair = SingularPair::new(self.diagonal[i], self.above[i], self.diagonal[i + 1]);
        self.diagonal[i..i + 2].copy_from_slice(&pair.values);
        self.above[i] = 0.0;
        turn(&mut self.u, (i, i + 1), pair.left.0, pair.left.1);
        turn(&mut self.v, (i, i + 1), pair.right.0, pair.right.1);
    }

    /// Clears a negligible link, or else bounds the block's smallest singular value.
    fn split_or_bound(&mut self, walk: Walk, steps: usize) -> Option<f64> {
        let d = &self.diagonal;
        let e = &mut self.above;
        if e[walk.link(steps - 1)].abs() <= TOLERANCE * d[walk.node(steps)].abs() {
            e[walk.link(steps - 1)] = 0.0;
            return None;
        }
        let mut bound = d[walk.from].abs();
        let mut smallest = bound;
        for k in 0..steps {
            let link = &mut e[walk.link(k)];
            if link.abs() <= TOLERANCE * bound {
                *link = 0.0;
                return None;
            }
            bound = d[walk.node(k + 1)].abs() * (bound / (bound + link.abs()));
            smallest = smallest.min(bound);
        }
        Some(smallest)
    }

    /// A shift would spoil the small singular values of a `graded` block.
    fn sweep(&mut self, walk: Walk, steps: usize, graded: bool) {
        let link = walk.link(steps - 1);
        let corner =
            SingularPair::new(self.diagonal[link], self.above[link], self.diagonal[link + 1]);
        let shift = corner.values[1].abs();
        if graded || (shift / self.diagonal[walk.from]).powi(2) < ROUNDOFF {
            self.sweep_without_shift(walk, steps);
        } else {
            self.sweep_with_shift(walk, steps, shift);
        }
    }

    fn rotate_vectors(&mut self, walk: Walk, k: usize, first: (f64, f64), second: (f64, f64)) {
        let (right, left) = if walk.downward { (first, second) } else { (second, first) };
        turn(&mut self.v, walk.pair(k), right.0, right.1);
        turn(&mut self.u, walk.pair(k), left.0, left.1);
    }

    fn sweep_without_shift(&mut self, walk: Walk, steps: usize) {
        let mut cosine = 1.0;
        let mut outer = (1.0, 0.0);
        for k in 0..steps {
            let d = &mut self.diagonal;
            let e = &mut self.above;
            let (c, s, r) = givens(d[walk.node(k)] * cosine, e[walk.link(k)]);
            if k > 0 {
                e[walk.link(k - 1)] = outer.1 * r;
            }
            (outer.0, outer.1, d[walk.node(k)]) = givens(outer.0 * r, d[walk.node(k + 1)] * s);
            cosine = c;
            self.rotate_vectors(walk, k, (c, s), outer);
        }
        let rest = self.diagonal[walk.node(steps)] * cosine;
        self.diagonal[walk.node(steps)] = rest * outer.0;
        self.above[walk.link(steps - 1)] = rest * outer.1;
    }

    fn sweep_with_shift(&mut self, walk: Walk, steps: usize, shift: f64) {
        let head = self.diagonal[walk.from];
        let mut f = (head.abs() - shift) * (head.signum() + shift / head);
        let mut bulge = self.above[walk.link(0)];
        for k in 0..steps {
            let d = &mut self.diagonal;
            let e = &mut self.above;
            let (here, next) = walk.pair(k);
            let link = walk.link(k);
            let (c, s, r) = givens(f, bulge);
            if k > 0 {
                e[walk.link(k - 1)] = r;
            }
            (f, e[link]) = (c * d[here] + s * e[link], c * e[link] - s * d[here]);
            (bulge, d[next]) = (s * d[next], c * d[next]);
            let (c2, s2, r) = givens(f, bulge);
            d[here] = r;
            (f, d[next]) = (c2 * e[link] + s2 * d[next], c2 * d[next] - s2 * e[link]);
            if k + 1 < steps {
                bulge = s2 * e[walk.link(k + 1)];
                e[walk.link(k + 1)] *= c2;
            }
            self.rotate_vectors(walk, k, (c, s), (c2, s2));
        }
        self.above[walk.link(steps - 1)] = f;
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
