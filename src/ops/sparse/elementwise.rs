//! Elementwise functions of sparse matrices, built on the code for full ones.
//!
//! A function that maps zero to zero runs on the stored values alone. Any other runs on the whole
//! matrix, because its result is dense.

use crate::error::Result;
use crate::limits::try_with_capacity;
use crate::ops::broadcast::common_shape;
use crate::ops::gather;
use crate::value::{Array, Entries, Shape, Sparse, Value, with_entry_type};

/// Whether only the nonzero elements of `x` are stored, so that converting it to sparse is cheap.
pub fn is_compact(x: &Value) -> bool {
    matches!(x, Value::Sparse(_) | Value::Diagonal(_) | Value::Permutation(_))
}

fn is_all_zero(x: &Value) -> Result<bool> {
    Ok(!x.to_array::<bool>()?.contains(&true))
}

fn zero_like(x: &Value) -> Result<Value> {
    Value::zeros(Shape::SCALAR, x.class())
}

fn full(x: &Value) -> Result<Value> {
    x.dense().map(Value::narrowed)
}

/// `f` of the stored values of `a` alone.
pub fn map_stored(a: &Sparse, f: &mut dyn FnMut(Value) -> Result<Value>) -> Result<Value> {
    let Entries { pattern, values } = a.entries()?;
    Sparse::new(pattern.clone(), &f(values.clone())?).map(Value::from)
}

/// The sparse result of `f`, an elementwise function of one full array.
pub fn map(a: &Value, f: &mut dyn FnMut(Value) -> Result<Value>) -> Result<Value> {
    match a {
        Value::Sparse(sparse) if is_all_zero(&f(zero_like(a)?)?)? => map_stored(sparse, f),
        _ => f(a.dense()?)?.sparsified(),
    }
}

/// The sparse result of `f`, an elementwise function of two full arrays that broadcasts.
///
/// With `zero_absorbs`, a structural zero in one sparse operand gives zero whatever the other
/// holds.
pub fn combine(
    a: &Value,
    b: &Value,
    zero_absorbs: bool,
    f: &mut dyn FnMut(Value, Value) -> Result<Value>,
) -> Result<Value> {
    let shape = common_shape(&a.shape(), &b.shape());
    if a.shape() == b.shape()
        && is_compact(a)
        && is_compact(b)
        && is_all_zero(&f(zero_like(a)?, zero_like(b)?)?)?
    {
        let (pattern, left, right) = with_entry_type!([a, b], T => {
            let (pattern, left, right) =
                a.to_sparse::<T>()?.aligned(&b.to_sparse()?, !zero_absorbs)?;
            (pattern, Value::from(Array::column(left)), Value::from(Array::column(right)))
        });
        return Sparse::new(pattern, &f(left, right)?).map(Value::from);
    }
    for (this, other, is_first) in [(a, b, true), (b, a, false)] {
        let Value::Sparse(sparse) = this else { continue };
        let mut f = |this, other| if is_first { f(this, other) } else { f(other, this) };
        if Some(this.shape()) == shape {
            let other = full(other)?;
            if is_all_zero(&f(zero_like(this)?, other.clone())?)? {
                let at_stored_positions =
                    if other.is_scalar() { other } else { at_stored_positions(sparse, &other)? };
                return map_stored(sparse, &mut |values| f(values, at_stored_positions.clone()));
            }
        }
    }
    f(full(a)?, full(b)?)?.sparsified()
}

/// The elements of a full matrix, or a broadcast row or column, at the stored positions of `a`.
fn at_stored_positions(a: &Sparse, other: &Value) -> Result<Value> {
    let pattern = &a.entries()?.pattern;
    let rows = other.rows();
    let cols = other.cols();
    let mut places = try_with_capacity(pattern.nnz())?;
    places
        .extend(pattern.positions().map(|(row, col)| row.min(rows - 1) + col.min(cols - 1) * rows));
    gather(other, &places, Shape::matrix(places.len(), 1))
}
