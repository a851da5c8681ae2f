//! Products with a sparse matrix. The inner sizes must agree.

use nalgebra::DMatrix;

use super::matrix::Accumulator;
use super::{Columns, Csc, Scalar};
use crate::error::{Error, Result};
use crate::limits::check_interrupt;
use crate::numeric::linalg::zeros;

pub fn product<T: Scalar>(a: &Csc<T>, b: &Csc<T>) -> Result<Csc<'static, T>> {
    let mut result = Columns::new(a.rows, b.cols, a.nnz().min(b.nnz()))?;
    let mut sums = Accumulator::new(a.rows)?;
    for col in 0..b.cols {
        check_interrupt()?;
        for (inner, factor) in b.column(col) {
            for (row, x) in a.column(inner) {
                sums.add(row, x * factor);
            }
        }
        sums.drain(|row, x| result.push(row, x))?;
        result.end_column();
    }
    Ok(result.finish())
}

pub fn times_dense<T: Scalar>(a: &Csc<T>, b: &DMatrix<T>) -> Result<DMatrix<T>> {
    let mut result = zeros(a.rows, b.ncols())?;
    let columns =
        result.as_mut_slice().chunks_mut(a.rows.max(1)).zip(b.as_slice().chunks(a.cols.max(1)));
    for (sums, factors) in columns {
        check_interrupt()?;
        for (col, &factor) in factors.iter().enumerate() {
            a.column(col).for_each(|(row, x)| sums[row] += x * factor);
        }
    }
    Ok(result)
}

/// `a' * b`, without forming the adjoint.
pub fn adjoint_times_dense<T: Scalar>(a: &Csc<T>, b: &DMatrix<T>) -> Result<DMatrix<T>> {
    let mut result = zeros(a.cols, b.ncols())?;
    let columns =
        result.as_mut_slice().chunks_mut(a.cols.max(1)).zip(b.as_slice().chunks(a.rows.max(1)));
    for (sums, factors) in columns {
        check_interrupt()?;
        for (col, sum) in sums.iter_mut().enumerate() {
            *sum =
                a.column(col).fold(T::zero(), |sum, (row, x)| sum + x.conjugate() * factors[row]);
        }
    }
    Ok(result)
}

pub fn dense_times<T: Scalar>(a: &DMatrix<T>, b: &Csc<T>) -> Result<DMatrix<T>> {
    let mut result = zeros(a.nrows(), b.cols)?;
    let rows = a.nrows();
    for (col, sums) in result.as_mut_slice().chunks_mut(rows.max(1)).enumerate() {
        check_interrupt()?;
        for (inner, factor) in b.column(col) {
            sums.iter_mut()
                .zip(&a.as_slice()[inner * rows..])
                .for_each(|(sum, &x)| *sum += x * factor);
        }
    }
    Ok(result)
}

pub fn kronecker<T: Scalar>(a: &Csc<T>, b: &Csc<T>) -> Result<Csc<'static, T>> {
    let rows = a.rows.checked_mul(b.rows).ok_or_else(Error::out_of_memory)?;
    let mut result =
        Columns::new(rows, a.cols.saturating_mul(b.cols), a.nnz().saturating_mul(b.nnz()))?;
    for outer in 0..a.cols {
        check_interrupt()?;
        for inner in 0..b.cols {
            for (block, factor) in a.column(outer) {
                b.column(inner)
                    .try_for_each(|(row, x)| result.push(block * b.rows + row, factor * x))?;
            }
            result.end_column();
        }
    }
    Ok(result.finish())
}
