//! Sparse matrices, in compressed columns.

use super::special::scattered;
use super::{Array, Element, Shape, Value, match_elements};
use crate::error::Result;
use crate::limits::try_with_capacity;

#[derive(Clone, Debug)]
pub struct Sparse {
    pub rows: usize,
    pub cols: usize,
    /// Where each column starts in `row_indices` and `values`, and then their length.
    pub col_starts: Vec<usize>,
    /// Ascending within each column.
    pub row_indices: Vec<usize>,
    /// A column of the entries that are not zero: `Value::Double`, `Value::Complex` or `Value::Logical`.
    pub values: Value,
}

impl Sparse {
    /// Keeps what is not zero. Further dimensions count as columns.
    pub fn from_dense(value: &Value) -> Result<Self> {
        let stored = match value.class() {
            super::Class::Logical => value.dense()?,
            _ => value.to_storage(super::Class::Double, value.is_complex())?,
        };
        match_elements!(&stored, array => Self::compress(array), other => Err(other.wrong_type()))
    }

    fn compress<T: Element>(array: &Array<T>) -> Result<Self> {
        let mut col_starts = try_with_capacity(array.cols().saturating_add(1))?;
        let (mut row_indices, mut values) = (Vec::new(), Vec::new());
        for col in 0..array.cols() {
            col_starts.push(values.len());
            for (row, &x) in array.col(col).iter().enumerate().filter(|(_, x)| **x != T::default()) {
                row_indices.push(row);
                values.push(x);
            }
        }
        col_starts.push(values.len());
        let values = T::wrap(Array::column(values).into());
        Ok(Self { rows: array.rows(), cols: array.cols(), col_starts, row_indices, values })
    }

    pub fn nnz(&self) -> usize {
        self.row_indices.len()
    }

    /// The row and column of each stored entry, in order.
    pub fn positions(&self) -> impl Iterator<Item = (usize, usize)> {
        let rows_of = |col: usize| &self.row_indices[self.col_starts[col]..self.col_starts[col + 1]];
        (0..self.cols).flat_map(move |col| rows_of(col).iter().map(move |&row| (row, col)))
    }

    pub fn to_dense(&self) -> Result<Value> {
        let places = self.positions().map(|(row, col)| row + col * self.rows);
        scattered(&self.values, Shape::matrix(self.rows, self.cols), places)
    }
}

impl From<Sparse> for Value {
    fn from(sparse: Sparse) -> Self {
        Self::Sparse(sparse.into())
    }
}
