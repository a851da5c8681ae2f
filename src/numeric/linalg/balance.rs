//! Balancing: a similarity transformation that isolates eigenvalues by permutation, and scales each
//! row and its column to similar norms.

use std::ops::Range;

use nalgebra::DMatrix;

use super::field::{Field, column};
use super::norms::euclidean_norm;

/// `matrix = diag(scale) \ a(order, order) * diag(scale)`
pub struct Balanced<T> {
    pub matrix: DMatrix<T>,
    pub order: Vec<usize>,
    pub scale: Vec<f64>,
}

pub fn balance<T: Field>(a: &DMatrix<T>, permute: bool, rescale: bool) -> Balanced<T> {
    let size = a.nrows();
    let mut balanced =
        Balanced { matrix: a.clone(), order: (0..size).collect(), scale: vec![1.0; size] };
    let active = if permute { balanced.isolate() } else { 0..size };
    while rescale
        && active.clone().filter(|&i| balanced.scale_row_and_column(i, active.clone())).count() > 0
    {
    }
    balanced
}

impl<T: Field> Balanced<T> {
    /// Takes vectors from the balanced coordinates back to the original ones.
    pub fn restore<U: Field>(&self, vectors: &DMatrix<U>) -> DMatrix<U> {
        let mut restored = vectors.clone();
        for (i, &row) in self.order.iter().enumerate() {
            restored.set_row(row, &vectors.row(i).scale(self.scale[i]));
        }
        restored
    }

    fn swap(&mut self, i: usize, j: usize) {
        self.matrix.swap_rows(i, j);
        self.matrix.swap_columns(i, j);
        self.order.swap(i, j);
    }

    /// Isolates eigenvalues by moving rows that are zero off the diagonal to the bottom, and such
    /// columns to the left. Returns the range of the remaining block.
    fn isolate(&mut self) -> Range<usize> {
        let mut start = 0;
        let mut end = self.order.len();
        let mut moved = true;
        while std::mem::take(&mut moved) {
            for i in (0..end).rev() {
                if (0..end).all(|j| i == j || self.matrix[(i, j)].is_zero()) {
                    end -= 1;
                    self.swap(i, end);
                    moved = true;
                }
            }
        }
        moved = true;
        while std::mem::take(&mut moved) {
            let candidates = start..end;
            for j in candidates {
                if (start..end).all(|i| i == j || self.matrix[(i, j)].is_zero()) {
                    self.swap(j, start);
                    start += 1;
                    moved = true;
                }
            }
        }
        start..end
    }

    /// Scales row and column `i` by a power of two, if that reduces the sum of their norms by 5%.
    /// Returns whether it did.
    fn scale_row_and_column(&mut self, i: usize, active: Range<usize>) -> bool {
        let mut column_norm = euclidean_norm(&column(&self.matrix, i)[active.clone()]);
        let mut row_norm = euclidean_norm(&active.map(|j| self.matrix[(i, j)]).collect::<Vec<_>>());
        let before = column_norm + row_norm;
        if column_norm == 0.0 || row_norm == 0.0 || !before.is_finite() {
            return false;
        }
        let mut factor = 1.0;
        while column_norm < row_norm / 2.0 && factor * self.scale[i] < 1e290 {
            (factor, column_norm, row_norm) = (factor * 2.0, column_norm * 2.0, row_norm / 2.0);
        }
        while column_norm / 2.0 >= row_norm && factor * self.scale[i] > 1e-290 {
            (factor, column_norm, row_norm) = (factor / 2.0, column_norm / 2.0, row_norm * 2.0);
        }
        if column_norm + row_norm >= 0.95 * before {
            return false;
        }
        self.scale[i] *= factor;
        self.matrix.row_mut(i).unscale_mut(factor);
        self.matrix.column_mut(i).scale_mut(factor);
        true
    }
}
