//! Sparse matrices by their diagonals.

use super::{empty, full};
use crate::builtins::support::{Number, whole_numbers, with_field};
use crate::numeric::sparse::Csc;
use crate::runtime::parse_shape;
use crate::runtime::prelude::*;

const OFFSETS: &str = "spdiags: D must be a vector of integers";

fn offset_of(row: usize, col: usize) -> i64 {
    col as i64 - row as i64
}

/// Extracts diagonals as the columns of a matrix. An element's row there is its column in a tall or
/// square `a`, and its row in a wide one.
fn extracted<T: Number>(a: &Value, offsets: Option<Vec<i64>>) -> Result<Values> {
    let a = a.to_sparse::<T>()?;
    let offsets = offsets.unwrap_or_else(|| {
        let found: std::collections::BTreeSet<i64> =
            a.positions().map(|(row, col)| offset_of(row, col)).collect();
        found.into_iter().collect()
    });
    let bands = Array::from_fn(a.rows.min(a.cols), offsets.len(), |k, band| {
        place(k, offsets[band], a.rows, a.cols).map_or(T::default(), |(row, col)| a.at(row, col))
    })?;
    Ok(smallvec::smallvec![
        bands.into(),
        Array::column(offsets.iter().map(|&d| d as f64).collect()).into()
    ])
}

/// Where element `k` of a diagonal goes, if that is inside the matrix.
fn place(k: usize, offset: i64, rows: usize, cols: usize) -> Option<(usize, usize)> {
    let (row, col) = match rows >= cols {
        true => (k.checked_add_signed(offset.checked_neg()? as isize)?, k),
        false => (k, k.checked_add_signed(offset as isize)?),
    };
    (row < rows && col < cols).then_some((row, col))
}

fn replaced<T: Number>(bands: &Value, offsets: &[i64], a: &Value) -> Result<Value> {
    let mut bands = bands.to_array::<T>()?;
    let a = a.to_sparse::<T>()?;
    let len = a.rows.min(a.cols);
    if bands.cols() != offsets.len() && offsets.len() == 1 && bands.rows() == 1 {
        bands = Rc::new(bands.transposed()?);
    } else if bands.cols() > offsets.len() {
        bail!("spdiags: B must have a column for each element of D");
    }
    let mut sorted = offsets.to_vec();
    sorted.sort_unstable();
    let kept =
        a.triplets().filter(|&(row, col, _)| sorted.binary_search(&offset_of(row, col)).is_err());
    let bands = &bands;
    let a = &a;
    let new = offsets.iter().take(bands.cols()).enumerate().flat_map(|(band, &offset)| {
        let elements = bands.col(band).iter().take(len).enumerate();
        elements.filter_map(move |(k, &x)| {
            place(k, offset, a.rows, a.cols).map(|(row, col)| (row, col, x))
        })
    });
    Ok(Csc::from_triplets(a.rows, a.cols, kept.chain(new), |x, y| x + y)?.into())
}

builtins!(
    /// `A = spdiags (B, d, m, n)`, `A = spdiags (B, d, A)`, `[B, d] = spdiags (A)`,
    /// `B = spdiags (A, d)`
    ///
    /// Makes a sparse matrix whose diagonals `d` are the columns of `B`, replaces those of `A`, or
    /// extracts them. Diagonal 0 is the main one, and 1 the one above. An element keeps its row of
    /// `B` as its column in `A`, or as its row where `A` is wide.
    ///
    /// >> e = ones (3, 1);
    /// >> disp (full (spdiags ([-e 2*e -e], -1:1, 3, 3)))
    ///    2  -1   0
    ///   -1   2  -1
    ///    0  -1   2
    fn spdiags(x: Numeric, offsets: Option<Numeric>, rest: &[Value]) -> Result<Values> {
        let offsets = offsets.map(|d| whole_numbers(&full(&d)?, OFFSETS)).transpose()?;
        let (a, offsets) = match (rest, offsets) {
            ([], offsets) => return with_field!([x], T => extracted::<T>(&x, offsets)),
            ([a], Some(offsets)) => (a.clone(), offsets),
            ([_, _], Some(offsets)) => {
                let shape = parse_shape("spdiags", rest)?;
                (empty(shape[0], shape[1])?, offsets)
            }
            _ => return Err(invalid_call()),
        };
        Ok(smallvec::smallvec![with_field!([x, a], T => replaced::<T>(&x, &offsets, &a))?])
    }
);
