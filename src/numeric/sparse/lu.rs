//! Left-looking sparse LU factorisation with threshold pivoting, complete or incomplete.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::matrix::Accumulator;
use super::{Columns, Csc, Fill, Scalar};
use crate::error::Result;
use crate::limits::{check_interrupt, try_collect};
use crate::numeric::linalg::euclidean_norm;

#[derive(Clone, Copy, Debug)]
pub struct Elimination {
    pub fill: Fill,
    /// The pivot threshold: the diagonal entry is the pivot if it is at least this fraction of the
    /// largest candidate. Zero disables pivoting.
    pub threshold: f64,
    /// Whether dropped entries are added to the diagonal, which preserves the column sums (modified
    /// ILU).
    pub keeps_sums: bool,
    /// Whether a zero pivot is replaced by the drop tolerance.
    pub replaces_zeros: bool,
}

impl Elimination {
    pub fn complete(threshold: f64) -> Self {
        Self { fill: Fill::Above(0.0), threshold, keeps_sums: false, replaces_zeros: false }
    }
}

/// `l * u` is `a(rows, order)`. A singular matrix has zeros on the diagonal of `u`.
pub struct Lu<T: Scalar> {
    pub l: Csc<'static, T>,
    pub u: Csc<'static, T>,
    pub rows: Vec<usize>,
}

pub fn lu<T: Scalar>(a: &Csc<T>, order: &[usize], how: Elimination) -> Result<Lu<T>> {
    let steps = a.rows.min(a.cols);
    // Until all the pivots are known, `l` uses the row numbers of `a` and omits its unit diagonal.
    let mut l = Columns::<T>::new(a.rows, steps, a.nnz())?;
    let mut u = Columns::new(steps, a.cols, a.nnz())?;
    let mut rows = try_collect(0..a.rows)?;
    let mut place = try_collect(0..a.rows)?;
    let mut sums = Accumulator::new(a.rows)?;
    let mut due = BinaryHeap::new();
    let mut below = Vec::new();
    for (step, &col) in order.iter().enumerate() {
        check_interrupt()?;
        let least = match how.fill {
            Fill::Above(tolerance) if tolerance > 0.0 => {
                tolerance * euclidean_norm(&a.values[a.range(col)])
            }
            _ => 0.0,
        };
        let is_dropped = |row, x: T| {
            x.modulus() < least || (how.fill == Fill::None && a.find(row, col).is_none())
        };
        let mut dropped = T::zero();
        for (row, x) in a.column(col) {
            sums.add(row, x);
            due.extend((place[row] < step).then_some(Reverse(place[row])));
        }
        while let Some(Reverse(earlier)) = due.pop() {
            let factor = sums.values[rows[earlier]];
            if factor.is_zero() || is_dropped(rows[earlier], factor) {
                dropped += factor;
                continue;
            }
            u.push(earlier, factor)?;
            for (&row, &x) in
                l.pattern.rows_of(earlier).iter().zip(&l.values[l.pattern.range(earlier)])
            {
                if sums.add(row, -x * factor) && place[row] < step {
                    due.push(Reverse(place[row]));
                }
            }
        }
        // For a square matrix the preferred pivot is the original diagonal entry, which keeps the
        // ordering symmetric.
        let diagonal = if a.rows == a.cols && place[col] >= step {
            Some(col)
        } else {
            rows.get(step).copied()
        };
        sums.drain(|row, x| {
            if place[row] >= step && (Some(row) == diagonal || !is_dropped(row, x)) {
                below.push((row, x));
            } else if place[row] >= step {
                dropped += x;
            }
            Ok(())
        })?;
        if let Some(diagonal) = diagonal {
            let (row, mut pivot) = choose_pivot(&below, diagonal, how.threshold, &place);
            if how.keeps_sums {
                pivot += dropped;
            }
            if let (true, Fill::Above(tolerance)) =
                (how.replaces_zeros && pivot.is_zero(), how.fill)
            {
                pivot = T::from_real(tolerance);
            }
            u.push(step, pivot)?;
            below
                .drain(..)
                .filter(|e| e.0 != row && !e.1.is_zero())
                .try_for_each(|e| l.push(e.0, e.1.over(pivot)))?;
            l.end_column();
            let displaced = rows[step];
            rows.swap(step, place[row]);
            place.swap(displaced, row);
        }
        u.end_column();
    }
    let l = l.finish();
    let triplets = l
        .triplets()
        .map(|(row, col, x)| (place[row], col, x))
        .chain((0..steps).map(|k| (k, k, T::one())));
    Ok(Lu { l: Csc::from_triplets(a.rows, steps, triplets, |_, last| last)?, u: u.finish(), rows })
}

fn choose_pivot<T: Scalar>(
    column: &[(usize, T)],
    diagonal: usize,
    threshold: f64,
    place: &[usize],
) -> (usize, T) {
    let own =
        column.iter().copied().find(|entry| entry.0 == diagonal).unwrap_or((diagonal, T::zero()));
    let by_size = |a: &(usize, T), b: &(usize, T)| {
        a.1.modulus().total_cmp(&b.1.modulus()).then(place[b.0].cmp(&place[a.0]))
    };
    column
        .iter()
        .copied()
        .max_by(by_size)
        .filter(|best| own.1.modulus() < threshold * best.1.modulus())
        .unwrap_or(own)
}
