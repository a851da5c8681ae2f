//! Row-wise sparse QR by Givens rotations (George and Heath), which detects the rank and forms `R`
//! explicitly.

use nalgebra::DMatrix;

use super::{Csc, Scalar};
use crate::error::Result;
use crate::limits::{check_interrupt, try_collect, try_filled, try_with_capacity};
use crate::numeric::linalg::{euclidean_norm, givens, zeros};

/// A sparse row in ascending order of column, with its elements of the right-hand sides.
#[derive(Clone, Default)]
struct Row<T> {
    entries: Vec<(usize, T)>,
    sides: Vec<T>,
}

pub struct Qr<T> {
    /// Row `k` starts in column `k`. It is empty where that column depends on earlier ones.
    triangle: Vec<Row<T>>,
    /// The right-hand sides of the rows that were eliminated completely.
    residuals: Vec<Vec<T>>,
    order: Vec<usize>,
    side_count: usize,
}

impl<T: Scalar> Qr<T> {
    /// Factors `a(:, order)`, and applies `Q'` to `sides` on the way.
    pub fn new(a: &Csc<T>, order: Vec<usize>, sides: &DMatrix<T>) -> Result<Self> {
        let with_sides =
            |row| Row { entries: Vec::new(), sides: sides.row(row).iter().copied().collect() };
        let mut rows = try_collect((0..a.rows).map(with_sides))?;
        for (k, &col) in order.iter().enumerate() {
            a.column(col).for_each(|(row, x)| rows[row].entries.push((k, x)));
        }
        let triangle = try_filled(Row::default(), a.cols)?;
        let mut qr = Self { triangle, residuals: Vec::new(), order, side_count: sides.ncols() };
        // Each column is finished before the next, by merging all the rows that start there.
        let mut waiting: Vec<Vec<Row<T>>> = try_filled(Vec::new(), a.cols)?;
        rows.into_iter().for_each(|row| qr.enqueue(row, &mut waiting));
        let noise = 20.0 * (a.rows + a.cols) as f64 * f64::EPSILON;
        for k in 0..a.cols {
            let mut rows = std::mem::take(&mut waiting[k]);
            // Merging the shortest rows first reduces intermediate fill-in.
            rows.sort_by_key(|row| std::cmp::Reverse(row.entries.len()));
            let Some(mut pivot) = rows.pop() else { continue };
            while let Some(mut row) = rows.pop() {
                check_interrupt()?;
                rotate(&mut pivot, &mut row)?;
                qr.enqueue(row, &mut waiting);
            }
            if pivot.entries[0].1.modulus()
                <= noise * euclidean_norm(&a.values[a.range(qr.order[k])])
            {
                pivot.entries.remove(0);
                qr.enqueue(pivot, &mut waiting);
            } else {
                qr.triangle[k] = pivot;
            }
        }
        Ok(qr)
    }

    fn enqueue(&mut self, row: Row<T>, waiting: &mut [Vec<Row<T>>]) {
        match row.entries.first() {
            Some(&(col, _)) => waiting[col].push(row),
            None => self.residuals.push(row.sides),
        }
    }

    fn pivot_rows(&self) -> impl DoubleEndedIterator<Item = &Row<T>> + Clone {
        self.triangle.iter().filter(|row| !row.entries.is_empty())
    }

    pub fn rank(&self) -> usize {
        self.pivot_rows().count()
    }

    /// The factor `R`, padded to `rows` rows, which must be at least the rank.
    pub fn r(&self, rows: usize) -> Result<Csc<'static, T>> {
        let triplets = self
            .pivot_rows()
            .enumerate()
            .flat_map(|(k, row)| row.entries.iter().map(move |e| (k, e.0, e.1)));
        Csc::from_triplets(rows, self.order.len(), triplets, |_, last| last)
    }

    /// The first `rows` rows of `Q' * sides`.
    pub fn rotated_sides(&self, rows: usize) -> Result<DMatrix<T>> {
        let mut result = zeros(rows, self.side_count)?;
        for (k, sides) in
            self.pivot_rows().map(|row| &row.sides).chain(&self.residuals).take(rows).enumerate()
        {
            sides.iter().enumerate().for_each(|(side, &x)| result[(k, side)] = x);
        }
        Ok(result)
    }

    /// A basic least-squares solution for each right-hand side.
    pub fn solution(&self) -> Result<DMatrix<T>> {
        let mut x = zeros(self.order.len(), self.side_count)?;
        for side in 0..self.side_count {
            self.pivot_rows()
                .for_each(|row| x[(self.order[row.entries[0].0], side)] = row.sides[side]);
        }
        self.substitute_back(x)
    }

    /// Solves `a' * a * x = b`.
    pub fn solve_normal(&self, b: &DMatrix<T>) -> Result<DMatrix<T>> {
        let mut x = b.clone();
        for x in x.as_mut_slice().chunks_mut(self.order.len().max(1)) {
            for (row, &col) in self.triangle.iter().zip(&self.order) {
                let factor =
                    row.entries.first().map_or(T::zero(), |first| x[col].over(first.1.conjugate()));
                x[col] = factor;
                row.entries
                    .iter()
                    .skip(1)
                    .for_each(|&(k, r)| x[self.order[k]] -= r.conjugate() * factor);
            }
        }
        self.substitute_back(x)
    }

    fn substitute_back(&self, mut x: DMatrix<T>) -> Result<DMatrix<T>> {
        for x in x.as_mut_slice().chunks_mut(self.order.len().max(1)) {
            check_interrupt()?;
            for row in self.pivot_rows().rev() {
                let col = self.order[row.entries[0].0];
                let diagonal = row.entries[0].1;
                x[col] = row.entries[1..]
                    .iter()
                    .fold(x[col], |sum, &(k, r)| sum - r * x[self.order[k]])
                    .over(diagonal);
            }
        }
        Ok(x)
    }
}

/// Eliminates the leading entry of `row` by a Givens rotation with `pivot`. Both must start in the
/// same column.
fn rotate<T: Scalar>(pivot: &mut Row<T>, row: &mut Row<T>) -> Result<()> {
    let (c, s, r) = givens(pivot.entries[0].1, row.entries[0].1);
    let rotated = |x: T, y: T| (x.scale(c) + s * y, y.scale(c) - s.conjugate() * x);
    pivot.sides.iter_mut().zip(&mut row.sides).for_each(|(x, y)| (*x, *y) = rotated(*x, *y));
    // This is the fast path for rows with the same pattern, as rows have after an earlier rotation.
    // Nearly all the work is here.
    if pivot.entries.len() == row.entries.len()
        && pivot.entries.iter().zip(&row.entries).all(|(x, y)| x.0 == y.0)
    {
        pivot.entries[0].1 = r;
        row.entries.remove(0);
        pivot.entries[1..]
            .iter_mut()
            .zip(&mut row.entries)
            .for_each(|(x, y)| (x.1, y.1) = rotated(x.1, y.1));
        return Ok(());
    }
    let room = pivot.entries.len().max(row.entries.len());
    let mut kept = try_with_capacity(room)?;
    let mut rest = try_with_capacity(room)?;
    kept.push((pivot.entries[0].0, r));
    let mut upper = pivot.entries[1..].iter().peekable();
    let mut lower = row.entries[1..].iter().peekable();
    while let Some(col) =
        [upper.peek(), lower.peek()].into_iter().flatten().map(|entry| entry.0).min()
    {
        let value = |entry: Option<&(usize, T)>| entry.map_or(T::zero(), |entry| entry.1);
        let (x, y) =
            rotated(value(upper.next_if(|e| e.0 == col)), value(lower.next_if(|e| e.0 == col)));
        kept.push((col, x));
        if !y.is_zero() {
            rest.push((col, y));
        }
    }
    (pivot.entries, row.entries) = (kept, rest);
    Ok(())
}
