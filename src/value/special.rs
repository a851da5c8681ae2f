//! Diagonal and permutation matrices, which Octave stores, multiplies and shows in their own ways.

use super::{Array, Element, Shape, Value, match_elements};
use crate::error::Result;

#[derive(Clone, Debug)]
pub struct Diagonal {
    pub rows: usize,
    pub cols: usize,
    /// A column of `min(rows, cols)` doubles or singles, real or complex.
    pub values: Value,
}

impl Diagonal {
    /// The diagonal matrix as a value. A 1x1 matrix becomes a plain scalar.
    pub fn value(rows: usize, cols: usize, values: Value) -> Value {
        if (rows, cols) == (1, 1) {
            values
        } else {
            Value::Diagonal(Self { rows, cols, values }.into())
        }
    }

    pub fn to_dense(&self) -> Result<Value> {
        let places = (0..self.rows.min(self.cols)).map(|at| at * (self.rows + 1));
        scattered(&self.values, Shape::matrix(self.rows, self.cols), places)
    }
}

/// A square matrix with a single 1 in each row and column.
#[derive(Clone, Debug)]
pub struct Permutation {
    /// The column of the 1 in each row, so that `P * A` is `A(columns + 1, :)`.
    pub columns: Vec<usize>,
}

impl Permutation {
    pub fn size(&self) -> usize {
        self.columns.len()
    }

    /// The transpose, which is also the inverse.
    pub fn inverse(&self) -> Self {
        let mut columns = vec![0; self.size()];
        self.columns.iter().enumerate().for_each(|(row, &col)| columns[col] = row);
        Self { columns }
    }

    pub fn to_array(&self) -> Result<Array<f64>> {
        Array::from_fn(self.size(), self.size(), |row, col| (self.columns[row] == col).to_f64())
    }
}

/// A dense array with `values` at the linear positions `places`, and zeros elsewhere.
pub(super) fn scattered(
    values: &Value,
    shape: Shape,
    places: impl Iterator<Item = usize>,
) -> Result<Value> {
    match_elements!(&values.dense()?, source => {
        let mut dense = Array::filled(shape, source.zero())?;
        places.zip(source.iter()).for_each(|(place, &value)| dense[place] = value);
        Ok(Element::wrap(dense.into()))
    }, other => Err(other.wrong_type()))
}
