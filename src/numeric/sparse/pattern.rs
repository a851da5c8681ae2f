//! The sparsity pattern of a CSC matrix.

use std::ops::Range;

use crate::error::Result;
use crate::limits::try_filled;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub rows: usize,
    pub cols: usize,
    /// The column pointers: the index of each column's first entry, followed by the number of
    /// entries.
    pub starts: Vec<usize>,
    /// The row of each entry, ascending within a column.
    pub indices: Vec<usize>,
}

impl Pattern {
    pub fn empty(rows: usize, cols: usize) -> Result<Self> {
        Ok(Self { rows, cols, starts: try_filled(0, cols.saturating_add(1))?, indices: Vec::new() })
    }

    pub fn nnz(&self) -> usize {
        self.indices.len()
    }

    /// The entries that make up a column.
    #[inline]
    pub fn range(&self, col: usize) -> Range<usize> {
        self.starts[col]..self.starts[col + 1]
    }

    #[inline]
    pub fn rows_of(&self, col: usize) -> &[usize] {
        &self.indices[self.range(col)]
    }

    /// The index of the entry at `(row, col)`, if one is stored.
    #[inline]
    pub fn find(&self, row: usize, col: usize) -> Option<usize> {
        self.rows_of(col).binary_search(&row).ok().map(|at| self.starts[col] + at)
    }

    /// The row and column of each entry, in order.
    pub fn positions(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        (0..self.cols).flat_map(move |col| self.rows_of(col).iter().map(move |&row| (row, col)))
    }

    /// How far below and above the diagonal the entries reach.
    pub fn bandwidths(&self) -> (usize, usize) {
        (0..self.cols).fold((0, 0), |(lower, upper), col| match self.rows_of(col) {
            [] => (lower, upper),
            rows => (
                lower.max(rows[rows.len() - 1].saturating_sub(col)),
                upper.max(col.saturating_sub(rows[0])),
            ),
        })
    }
}
