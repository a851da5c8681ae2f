//! Sums, extremes and searches over the stored entries.

use super::overloads::{Call, one};
use crate::builtins::support::{Number, line, subscripts, with_field};
use crate::limits::{try_collect, try_with_capacity};
use crate::ops;
use crate::runtime::FromArgument;
use crate::runtime::prelude::*;
use crate::value::Entries;

/// `sum` and its kin, `max` and `min`, with a dimension or `"all"`.
pub fn reduce(call: &Call) -> Result<Option<Values>> {
    let name = call.cx.name;
    let x = &call.args[0];
    let is_extreme = matches!(name, "max" | "min");
    let which = match (&call.args[1..], is_extreme) {
        _ if x.is_empty() => return Ok(None),
        ([], _) => return along(name, x, x.shape().default_dim()),
        ([which], false) => which,
        ([none, which], true) if none.is_empty() => which,
        _ => return Ok(None),
    };
    match Dim::from_argument(which)? {
        _ if which.as_bytes().is_some_and(|word| word.eq_ignore_ascii_case(b"all")) => {
            let column = ops::index(x, &[":".into()])?;
            along(name, &column, 0)
        }
        Some(Dim(dim @ (0 | 1))) => along(name, x, dim),
        _ => Ok(None),
    }
}

fn along(name: &str, x: &Value, dim: usize) -> Result<Option<Values>> {
    with_field!([x], T => lanes::<T>(name, x, dim))
}

fn lanes<T: Number>(name: &str, x: &Value, dim: usize) -> Result<Option<Values>> {
    let a = x.to_sparse::<T>()?;
    let a = if dim == 0 { a } else { a.transposed()? };
    let shape = line(a.cols, dim == 0);
    let len = a.rows;
    let lane = |k: usize| &a.values[a.range(k)];
    let sum = |k: usize| lane(k).iter().fold(T::zero(), |sum, &x| sum + x);
    let squares = |k: usize| lane(k).iter().fold(0.0, |sum, x| sum + x.modulus_squared());
    let result: Value = match name {
        "sum" => Array::generate(shape, sum)?.into(),
        "mean" => Array::generate(shape, |k| sum(k).unscale(len as f64))?.into(),
        "sumsq" => Array::generate(shape, squares)?.into(),
        "meansq" => Array::generate(shape, |k| squares(k) / len as f64)?.into(),
        "any" => Array::generate(shape, |k| !lane(k).is_empty())?.into(),
        "all" => Array::generate(shape, |k| lane(k).len() == len)?.into(),
        "prod" => {
            let start = |k: usize| if lane(k).len() == len { T::one() } else { T::zero() };
            Array::generate(shape, |k| lane(k).iter().fold(start(k), |product, &x| product * x))?
                .into()
        }
        _ => {
            let best = try_collect(
                (0..a.cols).map(|k| extreme(a.rows_of(k), lane(k), len, name == "max")),
            )?;
            let values =
                Value::from(Array::generate(shape.clone(), |k| best[k].1)?).cast(x.class())?;
            let places = Array::generate(shape, |k| (best[k].0 + 1) as f64)?;
            return Ok(Some(smallvec::smallvec![values.sparsified()?, places.into()]));
        }
    };
    Ok(one(result.sparsified()?))
}

/// The first place and the value of the largest or smallest element of a lane, passing over NaN.
fn extreme<T: Number>(places: &[usize], values: &[T], len: usize, is_max: bool) -> (usize, T) {
    let gap = places.iter().enumerate().position(|(k, &place)| k != place).unwrap_or(places.len());
    let entries = places.iter().copied().zip(values.iter().copied());
    let lane = entries
        .clone()
        .take(gap)
        .chain((gap < len).then_some((gap, T::zero())))
        .chain(entries.skip(gap));
    let size = |x: T| if T::COMPLEX { x.modulus() } else { x.real() };
    let beats = |x: f64, best: f64| {
        (best.is_nan() && !x.is_nan()) || if is_max { x > best } else { x < best }
    };
    lane.reduce(|best, next| if beats(size(next.1), size(best.1)) { next } else { best })
        .unwrap_or_default()
}

/// `find` and `nonzeros`.
pub fn find(call: &mut Call) -> Result<Option<Values>> {
    let Value::Sparse(sparse) = &call.args[0] else { return Ok(None) };
    let Entries { pattern, values } = sparse.entries()?;
    if call.cx.name == "nonzeros" {
        return Ok(one(values.clone().narrowed()));
    } else if call.args[0].numel() <= 1 {
        return Ok(None);
    }
    // Which of the entries are wanted is the same question, asked of their values.
    let mut args = call.args.to_vec();
    args[0] = values.clone();
    let found = call.ordinary_one(&args)?.to_real()?;
    let wanted =
        found.first().map_or(0..0, |&first| first as usize - 1..first as usize - 1 + found.len());
    let shape = line(wanted.len(), sparse.rows == 1);
    let mut rows = try_with_capacity(wanted.len())?;
    let mut cols = try_with_capacity(wanted.len())?;
    for (row, col) in pattern.positions().take(wanted.end).skip(wanted.start) {
        rows.push(row);
        cols.push(col);
    }
    if call.cx.nargout < 2 {
        return Ok(one(Array::generate(shape, |k| {
            rows[k] as f64 + cols[k] as f64 * sparse.rows as f64 + 1.0
        })?
        .into()));
    }
    let values = ops::gather(values, &try_collect(wanted)?, shape.clone())?;
    Ok(Some(smallvec::smallvec![
        subscripts(&rows, shape.clone())?,
        subscripts(&cols, shape)?,
        values
    ]))
}
