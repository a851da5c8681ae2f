//! Moving the entries of a sparse matrix about.

use super::overloads::{Call, one};
use crate::builtins::support::{line, with_field};
use crate::numeric::sparse::{Columns, kronecker};
use crate::ops;
use crate::runtime::prelude::*;
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::value::with_entry_type;

fn moved(
    x: &Value,
    rows: usize,
    cols: usize,
    to: &dyn Fn(usize, usize) -> Option<(usize, usize)>,
) -> Result<Value> {
    with_entry_type!([x], T => Ok(x.to_sparse::<T>()?.moved(rows, cols, to)?.into()))
}

fn reshaped(x: &Value, rows: usize, cols: usize) -> Result<Value> {
    if rows as u128 * cols as u128 != x.rows() as u128 * x.cols() as u128 {
        bail!("reshape: can't reshape {} array to {rows}x{cols} array", x.shape());
    }
    with_entry_type!([x], T => Ok(x.to_sparse::<T>()?.reshaped(rows, cols)?.into()))
}

/// `kron` and `blkdiag`.
pub fn blocks(name: &str, parts: &[Value]) -> Result<Option<Values>> {
    if name == "kron" {
        return parts[1..].iter().try_fold(parts[0].clone(), |a, b| kron(&a, b)).map(one);
    }
    let total =
        |dim: usize| parts.iter().fold(0usize, |sum, part| sum.saturating_add(part.shape()[dim]));
    let widest = parts.iter().find(|part| part.is_complex()).unwrap_or(&parts[0]);
    with_field!([widest], T => {
        let mut result = Columns::<T>::new(total(0), total(1), 0)?;
        let mut top = 0usize;
        for part in parts {
            let part = part.to_sparse::<T>()?;
            let bottom = top.checked_add(part.rows).ok_or_else(Error::out_of_memory)?;
            for col in 0..part.cols {
                part.column(col).try_for_each(|(row, x)| result.push(top + row, x))?;
                result.end_column();
            }
            top = bottom;
        }
        Ok(one(result.finish().into()))
    })
}

fn kron(a: &Value, b: &Value) -> Result<Value> {
    with_field!([a, b], T => Ok(kronecker(&a.to_sparse::<T>()?, &b.to_sparse()?)?.into()))
}

/// The whole numbers among all the arguments, in order, if they hold nothing else.
fn whole_numbers(args: &[Value]) -> Option<Vec<isize>> {
    let mut numbers = Vec::new();
    for arg in args {
        let is_plain = arg.is_numeric() && !arg.is_complex() && (1..=2).contains(&arg.numel());
        for &x in arg.to_real().ok().filter(|_| is_plain)?.iter() {
            numbers.push((x.fract() == 0.0 && x.abs() < 1e18).then_some(x as isize)?);
        }
    }
    Some(numbers)
}

pub fn rearrange(call: &Call) -> Result<Option<Values>> {
    let name = call.cx.name;
    let x = &call.args[0];
    let rest = &call.args[1..];
    let rows = x.rows();
    let cols = x.cols();
    let default_dim = x.shape().default_dim() as isize + 1;
    if let ("reshape", [a, b]) = (name, rest)
        && a.is_empty() != b.is_empty()
        && let Some(&[len @ (1..)]) =
            whole_numbers(std::slice::from_ref(if a.is_empty() { b } else { a })).as_deref()
        && x.numel().is_multiple_of(len as usize)
    {
        let (len, other) = (len as usize, x.numel() / len as usize);
        return if a.is_empty() { reshaped(x, other, len) } else { reshaped(x, len, other) }
            .map(one);
    }
    let Some(numbers) = whole_numbers(rest) else { return Ok(None) };
    let first = numbers.first().copied();
    let is_paired = rest.len() == 1;
    let side =
        |row: usize, col: usize| (col as i128 - row as i128).cmp(&(first.unwrap_or(0) as i128));
    let flipped = |dim| {
        moved(x, rows, cols, &|i, j| {
            Some(if dim == 1 { (rows - 1 - i, j) } else { (i, cols - 1 - j) })
        })
    };
    let shifted = |down: isize, right: isize| {
        let round = |at: usize, by: isize, len: usize| {
            (at as i128 + by as i128).rem_euclid(len as i128) as usize
        };
        moved(x, rows, cols, &|i, j| Some((round(i, down, rows), round(j, right, cols))))
    };
    Ok(one(match (name, &numbers[..]) {
        ("diag", [] | [_]) if !x.is_empty() => diagonal(x, first.unwrap_or(0))?,
        ("tril", [] | [_]) => moved(x, rows, cols, &|i, j| side(i, j).is_le().then_some((i, j)))?,
        ("triu", [] | [_]) => moved(x, rows, cols, &|i, j| side(i, j).is_ge().then_some((i, j)))?,
        ("trace", []) if rows == cols => Value::from(
            x.to_sparse::<C64>()?.triplets().filter(|e| e.0 == e.1).map(|e| e.2).sum::<C64>(),
        )
        .sparsified()?,
        ("reshape", &[rows @ (0..), ref more @ ..])
            if !more.is_empty() && more.iter().all(|&len| len >= 0) =>
        {
            reshaped(
                x,
                rows as usize,
                more.iter().fold(1, |cols: usize, &len| cols.saturating_mul(len as usize)),
            )?
        }
        ("vec", []) => reshaped(x, x.numel(), 1)?,
        ("resize", &[rows @ (0..), cols @ (0..)]) => {
            let rows = rows as usize;
            let cols = cols as usize;
            moved(x, rows, cols, &|i, j| (i < rows && j < cols).then_some((i, j)))?
        }
        ("squeeze", []) | ("permute", [1, 2]) => x.clone(),
        ("permute", [2, 1]) => ops::unary(UnaryOp::Transpose, x.clone())?,
        ("repmat", &[down @ (0..), across @ (0..)] | &[down @ across @ (0..)]) => {
            let tiled = kron(
                &Array::filled(Shape::matrix(down as usize, across as usize), 1.0)?.into(),
                x,
            )?;
            ops::sparse::map(&tiled, &mut |values| values.cast(x.class()))?
        }
        ("flipud", []) => flipped(1)?,
        ("fliplr", []) => flipped(2)?,
        ("flip", [] | [1 | 2]) => flipped(first.unwrap_or(default_dim))?,
        ("rot90", [] | [1]) => moved(x, cols, rows, &|i, j| Some((cols - 1 - j, i)))?,
        ("circshift", &[down, right]) if is_paired => shifted(down, right)?,
        ("circshift", &[by] | &[by, 1 | 2]) => match numbers.get(1).unwrap_or(&default_dim) {
            1 => shifted(by, 0)?,
            _ => shifted(0, by)?,
        },
        ("diff", [] | [(1..)] | [(1..), 1 | 2]) => {
            let order = first.unwrap_or(1) as usize;
            let dim = *numbers.get(1).unwrap_or(&default_dim) as usize - 1;
            if order >= x.shape()[dim] {
                return Ok(None);
            }
            (0..order).try_fold(x.clone(), |x, _| difference(&x, dim))?
        }
        _ => return Ok(None),
    }))
}

fn difference(x: &Value, dim: usize) -> Result<Value> {
    let shape = x.shape().with_dim(dim, x.shape()[dim] - 1)?;
    let window = |skipped: usize| {
        moved(x, shape[0], shape[1], &|i, j| {
            let (i, j) =
                if dim == 0 { (i.checked_sub(skipped)?, j) } else { (i, j.checked_sub(skipped)?) };
            (i < shape[0] && j < shape[1]).then_some((i, j))
        })
    };
    crate::limits::check_interrupt()?;
    ops::binary(BinaryOp::Sub, window(1)?, window(0)?)
}

fn diagonal(x: &Value, offset: isize) -> Result<Value> {
    let down = offset.min(0).unsigned_abs();
    let right = offset.max(0).unsigned_abs();
    if x.shape().is_vector() {
        let size = x.numel().saturating_add(down + right);
        return moved(x, size, size, &|i, j| Some((i + j + down, i + j + right)));
    }
    let shape = line(x.rows().saturating_sub(down).min(x.cols().saturating_sub(right)), false);
    moved(x, shape[0], 1, &|i, j| {
        (i >= down && j >= right && i - down == j - right).then(|| (i - down, 0))
    })
}
