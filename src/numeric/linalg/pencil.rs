//! The QZ (generalised Schur) decomposition of a matrix pencil.

use nalgebra::DMatrix;
use num_complex::Complex64;

use super::field::{Field, all_finite, identity};
use super::product::{Form, product};
use super::qr::{Qr, qr};
use super::rotation::{givens, rotate_columns, rotate_rows};
use super::scaling::magnitude;
use crate::error::{Result, bail};
use crate::limits::check_interrupt;

/// A pencil under unitary equivalence: the original matrices are `q * a * z'` and `q * b * z'`.
pub struct Pencil<T> {
    pub a: DMatrix<T>,
    pub b: DMatrix<T>,
    pub q: DMatrix<T>,
    pub z: DMatrix<T>,
}

impl<T: Field> Pencil<T> {
    /// Rotates rows `i - 1` and `i` so that the pair `[upper; lower]` becomes `[r; 0]`.
    fn rotate_left(&mut self, i: usize, upper: T, lower: T) {
        let (c, s, _) = givens(upper, lower);
        let order = self.a.nrows();
        rotate_rows(&mut self.a, (i - 1, i), 0..order, c, s);
        rotate_rows(&mut self.b, (i - 1, i), 0..order, c, s);
        rotate_columns(&mut self.q, (i - 1, i), 0..order, c, s);
    }

    /// Rotates columns `j - 1` and `j` so that the pair `[left right]` becomes `[0 r]`.
    fn rotate_right(&mut self, j: usize, left: T, right: T) {
        let (c, s, _) = givens(right, left);
        let order = self.a.nrows();
        for matrix in [&mut self.a, &mut self.b, &mut self.z] {
            rotate_columns(matrix, (j, j - 1), 0..order, c, s.conjugate());
        }
    }

    /// Rotates two rows, and then two columns to restore the triangular form of `b`.
    fn turn(&mut self, i: usize, upper: T, lower: T) {
        self.rotate_left(i, upper, lower);
        self.rotate_right(i, self.b[(i, i - 1)], self.b[(i, i)]);
        self.b[(i, i - 1)] = T::zero();
    }

    fn clear_by_rows(&mut self, i: usize, j: usize) {
        self.turn(i, self.a[(i - 1, j)], self.a[(i, j)]);
        self.a[(i, j)] = T::zero();
    }

    fn clear_by_columns(&mut self, i: usize, j: usize) {
        self.rotate_right(j + 1, self.a[(i, j)], self.a[(i, j + 1)]);
        self.a[(i, j)] = T::zero();
    }

    /// Chases the zero at `b[k, k]` to the end of its block, where it deflates an infinite
    /// eigenvalue.
    fn chase_zero(&mut self, first: usize, k: usize, last: usize) {
        self.b[(k, k)] = T::zero();
        for i in k + 1..=last {
            self.rotate_left(i, self.b[(i - 1, i)], self.b[(i, i)]);
            self.b[(i, i)] = T::zero();
            if i > first + 1 {
                self.clear_by_columns(i, i - 2);
            }
        }
        self.clear_by_columns(last, last - 1);
    }

    /// The 2-by-2 block of `a / b` that starts at row and column `k`, as rows.
    fn quotient(&self, k: usize) -> [[T; 2]; 2] {
        [k, k + 1].map(|i| {
            let first = self.a[(i, k)].over(self.b[(k, k)]);
            [first, (self.a[(i, k + 1)] - first * self.b[(k, k + 1)]).over(self.b[(k + 1, k + 1)])]
        })
    }

    /// One implicit QZ sweep. Returns true, without sweeping, if the block is a 2-by-2 complex
    /// pair, which cannot be reduced further.
    fn sweep(&mut self, first: usize, last: usize, sweeps: usize) -> bool {
        let [[w, x], [y, z]] = self.quotient(last - 1).map(|row| row.map(T::to_complex));
        let root = ((w - z) * (w - z) / 4.0 + x * y).sqrt();
        let shifts = [root, -root].map(|root| (w + z) / 2.0 + root);
        let mut shift =
            if (shifts[0] - z).norm() < (shifts[1] - z).norm() { shifts[0] } else { shifts[1] };
        let is_double_shift = !T::COMPLEX && shift.im != 0.0;
        if is_double_shift && last == first + 1 {
            return true;
        } else if sweeps % 10 == 9 {
            // An exceptional shift breaks a cycle.
            shift += 0.75 * y.norm();
        }
        let [[w, x], [y, z]] = self.quotient(first);
        let reach = if is_double_shift {
            // A double shift with a conjugate pair keeps the arithmetic real.
            let sum = T::from_real(2.0 * shift.re);
            let product = T::from_real(shift.norm_sqr());
            let third = y * self.a[(first + 2, first + 1)].over(self.b[(first + 1, first + 1)]);
            let second = y * (w + z - sum);
            self.turn(first + 2, second, third);
            self.turn(first + 1, w * (w - sum) + x * y + product, givens(second, third).2);
            3
        } else {
            self.turn(first + 1, w - T::from_complex(shift), y);
            2
        };
        for j in first..last {
            (j + 2..=last.min(j + reach)).rev().for_each(|i| self.clear_by_rows(i, j));
        }
        false
    }
}

/// Makes `a` Hessenberg and `b` triangular.
pub fn hessenberg_pencil<T: Field>(a: &DMatrix<T>, b: &DMatrix<T>) -> Result<Pencil<T>> {
    let order = a.nrows();
    let Qr { q, r } = qr(b, false)?;
    let mut pencil = Pencil {
        a: product(&q, Form::Adjoint, a, Form::Plain)?,
        b: r,
        q,
        z: identity(order, order)?,
    };
    for j in 0..order {
        check_interrupt()?;
        (j + 2..order).rev().for_each(|i| pencil.clear_by_rows(i, j));
    }
    Ok(pencil)
}

/// Moler and Stewart's iteration. Both matrices become triangular, but a real `a` keeps a 2-by-2
/// block for each pair of complex eigenvalues. The diagonal of `b` is real and not negative.
pub fn qz<T: Field>(a: &DMatrix<T>, b: &DMatrix<T>) -> Result<Pencil<T>> {
    if !all_finite(a) || !all_finite(b) {
        bail!("qz: the matrices contain Inf or NaN values");
    }
    let scales = [magnitude(a), magnitude(b)];
    let mut pencil = hessenberg_pencil(&a.unscale(scales[0]), &b.unscale(scales[1]))?;
    let noise = [&pencil.a, &pencil.b].map(|matrix| f64::EPSILON * matrix.norm());
    let mut end = a.nrows();
    let mut sweeps = 0;
    while end > 1 {
        check_interrupt()?;
        let last = end - 1;
        let first = (1..end).rfind(|&k| pencil.a[(k, k - 1)].modulus() <= noise[0]).unwrap_or(0);
        if first > 0 {
            pencil.a[(first, first - 1)] = T::zero();
        }
        if first == last {
            (end, sweeps) = (first, 0);
        } else if let Some(k) = (first..end).rfind(|&k| pencil.b[(k, k)].modulus() <= noise[1]) {
            pencil.chase_zero(first, k, last);
        } else if pencil.sweep(first, last, sweeps) {
            (end, sweeps) = (first, 0);
        } else if sweeps > 300 {
            bail!("qz: failed to converge");
        } else {
            sweeps += 1;
        }
    }
    for k in 0..a.nrows() {
        let length = pencil.b[(k, k)].modulus();
        let turn = pencil.b[(k, k)].phase().conjugate();
        for matrix in [&mut pencil.a, &mut pencil.b, &mut pencil.z] {
            matrix.column_mut(k).apply(|x| *x *= turn);
        }
        pencil.b[(k, k)] = T::from_real(length);
    }
    pencil.a.scale_mut(scales[0]);
    pencil.b.scale_mut(scales[1]);
    Ok(pencil)
}

impl Pencil<Complex64> {
    /// The right and the left eigenvectors of a triangular pair, in the order of its diagonal.
    pub fn eigenvectors(&self) -> Result<[DMatrix<Complex64>; 2]> {
        let order = self.a.nrows();
        // The left eigenvectors are the right eigenvectors of the adjoint pencil, which is upper
        // triangular once its rows and columns are reversed.
        let reversed = |m: &DMatrix<Complex64>| {
            DMatrix::from_fn(order, order, |i, j| m[(order - 1 - i, order - 1 - j)])
        };
        let left =
            reversed(&null_vectors(&reversed(&self.a.adjoint()), &reversed(&self.b.adjoint()))?);
        let mut both = [&self.z * null_vectors(&self.a, &self.b)?, &self.q * left];
        for mut vector in both.iter_mut().flat_map(|vectors| vectors.column_iter_mut()) {
            vector.unscale_mut(
                vector.iter().fold(f64::MIN_POSITIVE, |most, z| most.max(z.l1_norm())),
            );
        }
        Ok(both)
    }
}

/// Column `k` solves `(b[k, k] * a - a[k, k] * b) * x = 0`.
fn null_vectors(a: &DMatrix<Complex64>, b: &DMatrix<Complex64>) -> Result<DMatrix<Complex64>> {
    let mut vectors = identity::<Complex64>(a.nrows(), a.nrows())?;
    let norms = [a.norm(), b.norm()];
    for (k, mut x) in vectors.column_iter_mut().enumerate() {
        check_interrupt()?;
        let entry = |i: usize, j: usize| b[(k, k)] * a[(i, j)] - a[(k, k)] * b[(i, j)];
        // A repeated eigenvalue gives a zero pivot, which is replaced by a tiny one.
        let floor = (f64::EPSILON * (b[(k, k)].norm() * norms[0] + a[(k, k)].norm() * norms[1]))
            .max(1e-290);
        for i in (0..k).rev() {
            let pivot =
                Some(entry(i, i)).filter(|pivot| pivot.norm() > floor).unwrap_or(floor.into());
            x[i] = -(i + 1..=k).map(|j| entry(i, j) * x[j]).sum::<Complex64>().over(pivot);
            x.unscale_mut(x[i].norm().max(1.0));
        }
    }
    Ok(vectors)
}
