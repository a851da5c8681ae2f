//! The dimensions of an array.

use std::fmt;
use std::ops::Deref;

use crate::error::{Error, Result};

/// The most dimensions that an array may have.
const MAX_DIMENSIONS: usize = 65_536;

/// At least two dimensions, with no trailing 1 after the second. Dereferences to a slice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape(Dimensions);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Dimensions {
    Matrix([usize; 2]),
    Higher(Box<[usize]>),
}

impl Shape {
    pub const SCALAR: Self = Self::matrix(1, 1);
    pub const EMPTY: Self = Self::matrix(0, 0);

    pub const fn matrix(rows: usize, cols: usize) -> Self {
        Self(Dimensions::Matrix([rows, cols]))
    }

    /// Pads `dims` to two, and drops trailing ones.
    pub fn new(dims: &[usize]) -> Self {
        let kept = dims.iter().rposition(|&len| len != 1).map_or(0, |last| last + 1);
        match dims[..kept] {
            [] => Self::SCALAR,
            [rows] => Self::matrix(rows, 1),
            [rows, cols] => Self::matrix(rows, cols),
            _ => Self(Dimensions::Higher(dims[..kept].into())),
        }
    }

    /// The length of dimension `dim`, counted from 0. It is 1 beyond the last.
    #[inline]
    pub fn dim(&self, dim: usize) -> usize {
        self.get(dim).copied().unwrap_or(1)
    }

    /// A copy of the shape in which dimension `dim` has length `len`.
    pub fn with_dim(&self, dim: usize, len: usize) -> Result<Self> {
        Ok(match (&self.0, dim) {
            (&Dimensions::Matrix([_, cols]), 0) => Self::matrix(len, cols),
            (&Dimensions::Matrix([rows, _]), 1) => Self::matrix(rows, len),
            _ if len == self.dim(dim) => self.clone(),
            _ if dim >= MAX_DIMENSIONS => return Err(Error::out_of_memory()),
            _ => {
                let mut dims = self.to_vec();
                dims.resize(dims.len().max(dim + 1), 1);
                dims[dim] = len;
                Self::new(&dims)
            }
        })
    }

    /// The number of elements. It saturates, so that an absurd shape fails when it is allocated.
    #[inline]
    pub fn numel(&self) -> usize {
        let [rows, cols] = self.as_matrix();
        rows.saturating_mul(cols)
    }

    /// The longest dimension, or 0 if there are no elements.
    pub fn length(&self) -> usize {
        if self.contains(&0) { 0 } else { self.iter().copied().max().unwrap_or(0) }
    }

    /// The distance between neighbours along `dim`.
    pub fn stride(&self, dim: usize) -> usize {
        product(&self[..dim.min(self.len())])
    }

    /// The product of the dimensions from `dim` on.
    #[inline]
    pub fn tail(&self, dim: usize) -> usize {
        product(&self[dim.min(self.len())..])
    }

    /// The rows, and the product of all further dimensions.
    #[inline]
    pub fn as_matrix(&self) -> [usize; 2] {
        match &self.0 {
            Dimensions::Matrix(dims) => *dims,
            Dimensions::Higher(_) => [self[0], self.tail(1)],
        }
    }

    #[inline]
    pub fn is_matrix(&self) -> bool {
        matches!(self.0, Dimensions::Matrix(_))
    }

    pub fn is_row(&self) -> bool {
        matches!(self.0, Dimensions::Matrix([1, _]))
    }

    pub fn is_column(&self) -> bool {
        matches!(self.0, Dimensions::Matrix([_, 1]))
    }

    /// A row or a column, of any length.
    pub fn is_vector(&self) -> bool {
        self.is_row() || self.is_column()
    }

    pub fn is_square(&self) -> bool {
        self.is_matrix() && self[0] == self[1]
    }

    /// The first dimension that is not of length 1, along which functions work by default.
    pub fn default_dim(&self) -> usize {
        self.iter().position(|&len| len != 1).unwrap_or(0)
    }
}

#[inline]
fn product(dims: &[usize]) -> usize {
    dims.iter().fold(1, |total, &len| total.saturating_mul(len))
}

impl Deref for Shape {
    type Target = [usize];

    #[inline]
    fn deref(&self) -> &[usize] {
        match &self.0 {
            Dimensions::Matrix(dims) => dims,
            Dimensions::Higher(dims) => dims,
        }
    }
}

/// As in `2x3x4`.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self[0])?;
        self[1..].iter().try_for_each(|len| write!(f, "x{len}"))
    }
}
