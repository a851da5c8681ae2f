//! Matrices of numbers, as plots and images hold them.

use std::rc::Rc;

use super::color::Rgb;

/// The class that numbers came from, which decides how an image reads them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Samples {
    #[default]
    Real,
    Logical,
    Uint8,
    Uint16,
}

impl Samples {
    /// The value of full brightness.
    pub fn white(self) -> f64 {
        match self {
            Self::Real | Self::Logical => 1.0,
            Self::Uint8 => 255.0,
            Self::Uint16 => 65535.0,
        }
    }
}

/// A matrix in column-major order. A true-colour image has three planes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grid {
    pub rows: usize,
    pub cols: usize,
    pub values: Rc<Vec<f64>>,
    pub samples: Samples,
}

impl Grid {
    pub fn new(rows: usize, cols: usize, values: Vec<f64>) -> Self {
        Self { rows, cols, values: Rc::new(values), samples: Samples::Real }
    }

    pub fn row(values: Vec<f64>) -> Self {
        Self::new(usize::from(!values.is_empty()), values.len(), values)
    }

    pub fn from_colors(colors: &[Rgb]) -> Self {
        Self::new(
            colors.len(),
            3,
            (0..3).flat_map(|part| colors.iter().map(move |color| color[part])).collect(),
        )
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn is_vector(&self) -> bool {
        (self.rows == 1 || self.cols == 1) && self.planes() == 1
    }

    pub fn planes(&self) -> usize {
        self.len().checked_div(self.rows * self.cols).unwrap_or(1)
    }

    pub fn at(&self, row: usize, col: usize) -> f64 {
        self.values[row + col * self.rows]
    }

    pub fn column(&self, col: usize) -> &[f64] {
        &self.values[col * self.rows..][..self.rows]
    }

    pub fn transposed(&self) -> Self {
        let values =
            (0..self.rows).flat_map(|row| (0..self.cols).map(move |col| self.at(row, col)));
        Self::new(self.cols, self.rows, values.collect())
    }

    /// The same numbers in another shape.
    pub fn reshaped(&self, rows: usize, cols: usize) -> Self {
        Self { rows, cols, ..self.clone() }
    }

    /// A vector as one column, and a matrix as it is.
    pub fn upright(&self) -> Self {
        if self.is_vector() { self.reshaped(self.len(), 1) } else { self.clone() }
    }

    /// Reads each row of a three-column matrix as a colour.
    pub fn to_colors(&self) -> Vec<Rgb> {
        let rows = if self.cols == 3 { self.rows } else { 0 };
        (0..rows).map(|row| [0, 1, 2].map(|part| self.at(row, part))).collect()
    }
}
