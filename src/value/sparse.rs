//! Sparse matrices as values.
//!
//! Putting one entry into compressed columns would move all that follow. So assignments wait in an
//! ordered map, which subscripts read through, and are merged in one pass when something needs the
//! whole matrix.

use std::any::Any;
use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::special::scattered;
use super::{Array, C64, Class, Element, Shape, Value};
use crate::error::Result;
use crate::limits::try_with_capacity;
use crate::numeric::sparse::{Columns, Csc, Pattern};

/// Evaluates `$body` with `$type` as the element type of a sparse matrix that holds all the
/// operands.
macro_rules! with_entry_type {
    ($operands:expr, $type:ident => $body:expr) => {
        if $operands.iter().any(|operand| operand.is_complex()) {
            type $type = $crate::value::C64;
            $body
        } else if $operands.iter().all(|operand| operand.class() == $crate::value::Class::Logical) {
            type $type = bool;
            $body
        } else {
            type $type = f64;
            $body
        }
    };
}

pub(crate) use with_entry_type;

#[derive(Clone, Debug)]
pub struct Sparse {
    pub rows: usize,
    pub cols: usize,
    /// The room that `spalloc` was asked for, which `nzmax` reports.
    pub reserved: usize,
    /// The compressed columns, whose size is out of date if the matrix has grown since.
    stored: Entries,
    /// Assignments not yet merged into `stored`, keyed by column and row.
    edits: BTreeMap<(usize, usize), C64>,
    merged: OnceCell<Entries>,
    /// Whether the matrix has been the left operand of `\` since it last changed. A second solve
    /// caches the factorisation in `factors`.
    pub has_been_solved: Cell<bool>,
    pub factors: OnceCell<Rc<dyn Any>>,
}

/// The elements that are not zero.
#[derive(Clone, Debug)]
pub struct Entries {
    pub pattern: Rc<Pattern>,
    /// A column: `Value::Double`, `Value::Complex` or `Value::Logical`.
    pub values: Value,
}

impl Entries {
    fn value(&self, at: usize) -> C64 {
        match &self.values {
            Value::Double(values) => values[at].into(),
            Value::Complex(values) => values[at],
            _ => 1.0.into(),
        }
    }

    fn matrix<T: Element>(&self) -> Result<Csc<'_, T>> {
        let values = match T::unwrap(&self.values) {
            Some(values) => Cow::Borrowed(values.as_slice()),
            None => Rc::unwrap_or_clone(self.values.to_array::<T>()?).into_vec().into(),
        };
        Ok(Csc { pattern: self.pattern.clone(), values })
    }

    /// Merges in `edits`, which must be sorted by column and row and have no duplicate positions.
    fn edited<T: Element>(
        &self,
        rows: usize,
        cols: usize,
        edits: &mut dyn Iterator<Item = ((usize, usize), C64)>,
    ) -> Result<Self> {
        let old = self.matrix::<T>()?;
        let mut result = Columns::new(rows, cols, old.nnz() + edits.size_hint().0)?;
        let mut edits = edits.peekable();
        for col in 0..cols {
            let mut kept = if col < old.cols { old.range(col) } else { 0..0 };
            while let Some(((_, row), z)) = edits.next_if(|edit| edit.0.0 == col) {
                while !kept.is_empty() && old.indices[kept.start] <= row {
                    if old.indices[kept.start] < row {
                        result.push(old.indices[kept.start], old.values[kept.start])?;
                    }
                    kept.start += 1;
                }
                result.push(row, T::from_c64(z))?;
            }
            kept.try_for_each(|at| result.push(old.indices[at], old.values[at]))?;
            result.end_column();
        }
        Ok(result.finish().into())
    }
}

impl<T: Element> From<Csc<'_, T>> for Entries {
    fn from(matrix: Csc<T>) -> Self {
        Self {
            pattern: matrix.pattern,
            values: T::wrap(Array::column(matrix.values.into_owned()).into()),
        }
    }
}

impl Sparse {
    /// `values` has an element for each entry of the pattern. Those that are zero are dropped.
    pub fn new(pattern: Rc<Pattern>, values: &Value) -> Result<Self> {
        with_entry_type!([values], T => {
            let values = values.to_array::<T>()?;
            if values.shape().is_column() && !values.contains(&T::default()) {
                return Ok(Entries { pattern, values: T::wrap(values) }.into());
            }
            let matrix = Csc { pattern, values: Cow::Borrowed(values.as_slice()) };
            Ok(Entries::from(matrix.rewritten(|_, _, x| x)?).into())
        })
    }

    /// Keeps the nonzero elements. Trailing dimensions are folded into columns.
    pub fn from_dense(value: &Value) -> Result<Self> {
        with_entry_type!([value], T => Ok(Entries::from(value.to_sparse::<T>()?).into()))
    }

    pub fn class(&self) -> Class {
        self.stored.values.class()
    }

    pub fn is_complex(&self) -> bool {
        self.stored.values.is_complex()
    }

    /// The entries of the whole matrix, with pending assignments merged in.
    pub fn entries(&self) -> Result<&Entries> {
        if self.edits.is_empty()
            && (self.stored.pattern.rows, self.stored.pattern.cols) == (self.rows, self.cols)
        {
            return Ok(&self.stored);
        }
        if let Some(merged) = self.merged.get() {
            return Ok(merged);
        }
        let merged =
            self.edited(&self.stored, &mut self.edits.iter().map(|(&place, &z)| (place, z)))?;
        Ok(self.merged.get_or_init(|| merged))
    }

    fn edited(
        &self,
        old: &Entries,
        edits: &mut dyn Iterator<Item = ((usize, usize), C64)>,
    ) -> Result<Entries> {
        with_entry_type!([self], T => old.edited::<T>(self.rows, self.cols, edits))
    }

    pub fn nnz(&self) -> Result<usize> {
        Ok(self.entries()?.pattern.nnz())
    }

    pub fn to_dense(&self) -> Result<Value> {
        let Entries { pattern, values } = self.entries()?;
        let places = pattern.positions().map(|(row, col)| row + col * self.rows);
        scattered(values, Shape::matrix(self.rows, self.cols), places)
    }

    pub fn at(&self, row: usize, col: usize) -> C64 {
        let stored = || {
            (col < self.stored.pattern.cols).then(|| self.stored.pattern.find(row, col)).flatten()
        };
        let edit = self.edits.get(&(col, row)).copied();
        edit.or_else(|| stored().map(|at| self.stored.value(at))).unwrap_or_default()
    }

    /// Visits the nonzero elements in part of a column, in no particular order.
    pub fn for_each_in(&self, rows: Range<usize>, col: usize, visit: &mut dyn FnMut(usize, C64)) {
        let pattern = &self.stored.pattern;
        if col < pattern.cols {
            let before = |row: usize| {
                pattern.starts[col] + pattern.rows_of(col).partition_point(|&other| other < row)
            };
            for at in before(rows.start)..before(rows.end) {
                if !self.edits.contains_key(&(col, pattern.indices[at])) {
                    visit(pattern.indices[at], self.stored.value(at));
                }
            }
        }
        let edits = self.edits.range((col, rows.start)..(col, rows.end));
        edits.filter(|(_, z)| **z != C64::ZERO).for_each(|(&(_, row), &z)| visit(row, z));
    }

    /// Grows the matrix and sets elements, keyed by column and row. The last of duplicates wins,
    /// and a failure changes nothing.
    pub fn edit(
        &mut self,
        rows: usize,
        cols: usize,
        mut edits: Vec<((usize, usize), C64)>,
    ) -> Result<()> {
        let turns_complex = !self.is_complex() && edits.iter().any(|edit| edit.1.im != 0.0);
        let may_turn_real = self.is_complex()
            && edits.iter().all(|edit| edit.1.im == 0.0)
            && edits.iter().any(|&((col, row), _)| self.at(row, col).im != 0.0);
        let is_large = edits.len() + (cols - self.cols) > 4096 + self.stored.pattern.nnz() / 8;
        if turns_complex || may_turn_real || is_large {
            edits.sort_by_key(|edit| edit.0);
            let mut latest = try_with_capacity(edits.len())?;
            latest.extend(edits.chunk_by(|a, b| a.0 == b.0).map(|same| same[same.len() - 1]));
            let old = self.entries()?;
            let latest = &mut latest.into_iter();
            let new = match turns_complex {
                true => old.edited::<C64>(rows, cols, latest)?,
                false => with_entry_type!([&*self], T => old.edited::<T>(rows, cols, latest))?,
            };
            *self =
                Self { reserved: self.reserved, ..Self::new(new.pattern, &new.values.narrowed())? };
            return Ok(());
        }
        if let Some(merged) = self.merged.take() {
            self.stored = merged;
            self.edits = BTreeMap::new();
        }
        self.rows = rows;
        self.cols = cols;
        self.has_been_solved = false.into();
        self.factors = OnceCell::new();
        self.edits.extend(edits);
        Ok(())
    }
}

impl From<Entries> for Sparse {
    fn from(stored: Entries) -> Self {
        let rows = stored.pattern.rows;
        let cols = stored.pattern.cols;
        Self {
            rows,
            cols,
            reserved: 0,
            stored,
            edits: BTreeMap::new(),
            merged: OnceCell::new(),
            has_been_solved: false.into(),
            factors: OnceCell::new(),
        }
    }
}

impl From<Sparse> for Value {
    fn from(sparse: Sparse) -> Self {
        Self::Sparse(sparse.into())
    }
}

/// The matrix must have no stored zeros. The result is real if all imaginary parts are zero.
impl<T: Element> From<Csc<'_, T>> for Value {
    fn from(matrix: Csc<T>) -> Self {
        let mut entries = Entries::from(matrix);
        if T::IS_COMPLEX {
            entries.values = match entries.values.narrowed() {
                Self::Num(x) => Self::Double(Rc::new(Array::scalar(x))),
                values => values,
            };
        }
        Sparse::from(entries).into()
    }
}

impl Value {
    /// Any arithmetic value in compressed sparse column form, borrowed if it is already stored so.
    pub fn to_sparse<T: Element>(&self) -> Result<Csc<'_, T>> {
        match self {
            Self::Sparse(sparse) => sparse.entries()?.matrix(),
            Self::Diagonal(diagonal) => {
                let values = diagonal.values.to_array::<T>()?;
                Csc::diagonal(diagonal.rows, diagonal.cols, |k| values[k])
            }
            Self::Permutation(order) => {
                let ones = order
                    .columns
                    .iter()
                    .enumerate()
                    .map(|(row, &col)| (row, col, T::from_f64(1.0)));
                Csc::from_triplets(order.size(), order.size(), ones, |_, last| last)
            }
            _ => self
                .to_array::<T>()
                .and_then(|array| Csc::from_dense(array.rows(), array.cols(), &array)),
        }
    }

    /// The same matrix of doubles or logicals, stored sparse. Any other value stays as it is.
    pub fn sparsified(self) -> Result<Value> {
        if self.is_sparse()
            || !matches!(self.class(), Class::Double | Class::Logical)
            || !self.shape().is_matrix()
        {
            return Ok(self);
        }
        Sparse::from_dense(&self).map(Self::from)
    }
}
