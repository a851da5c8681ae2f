//! Sorting, and the order statistics.

use super::keys::{Keys, sort_positions, sorted_positions};
use crate::builtins::support::{line, select_along, subscripts, whole_numbers};
use crate::ops::{self, Index, reduce::map_lanes};
use crate::runtime::prelude::*;

/// The elements of `x` that `places` names by their positions along `dim`.
pub fn take_along(x: &Value, dim: usize, places: &Array<usize>) -> Result<Value> {
    let shape = x.shape();
    let taken = places.shape().dim(dim);
    let stride = shape.stride(dim);
    let len = shape.dim(dim);
    if len == x.numel() {
        return ops::gather(x, places, places.shape().clone());
    }
    let mut positions = places.try_clone()?;
    for (block, start) in
        positions.chunks_mut((stride * taken).max(1)).zip((0..).step_by((stride * len).max(1)))
    {
        block
            .iter_mut()
            .zip((0..stride).cycle())
            .for_each(|(at, offset)| *at = start + *at * stride + offset);
    }
    ops::gather(x, &positions, places.shape().clone())
}

fn sortable(name: &str, x: &Value) -> Result<Keys> {
    if x.as_cell().is_some() && !x.is_cellstr() {
        bail!("{name}: only cell arrays of character strings may be sorted");
    }
    Keys::of(x)
}

/// For each lane, the positions of its elements in sorted order.
fn order_along(x: &Value, dim: usize, falling: bool) -> Result<Array<usize>> {
    let mut keys = Array::new(x.shape(), sortable("sort", x)?.keys);
    if falling {
        keys.iter_mut().for_each(|key| *key = !*key);
    }
    map_lanes(&keys, dim, x.shape().dim(dim), sort_positions)
}

fn with_places(cx: &Context, x: &Value, dim: usize, places: &Array<usize>) -> Result<Vec<Value>> {
    let indices = (cx.nargout > 1).then(|| subscripts(places, places.shape().clone()));
    [take_along(x, dim, places)].into_iter().chain(indices).collect()
}

fn is_falling(name: &str, word: &Value) -> Result<bool> {
    match word.as_str().map(|word| word.to_lowercase()).as_deref() {
        Some("ascend" | "ascending") => Ok(false),
        Some("descend" | "descending") => Ok(true),
        _ => bail!("{name}: MODE must be either \"ascend\" or \"descend\""),
    }
}

builtins!(
    /// `[s, i] = sort (x)`, `[s, i] = sort (x, dim)`, `[s, i] = sort (x, dim, "descend")`
    ///
    /// Sorts numbers or a cell array of strings along a dimension; `i` tells where each element
    /// came from. Equal elements keep their order, NaN counts as largest, and complex numbers go by
    /// magnitude.
    ///
    /// >> disp (sort ([3 1 2], "descend"))
    ///    3   2   1
    fn sort(
        cx: &mut Context,
        x: &Value,
        first: Option<&Value>,
        second: Option<&Value>,
    ) -> Result<Vec<Value>> {
        let mut dim = x.shape().default_dim();
        let mut falling = false;
        for option in first.into_iter().chain(second) {
            match option.to_f64() {
                _ if option.is_char() => falling = is_falling("sort", option)?,
                Ok(n @ 1.0..) if option.is_scalar() && n.fract() == 0.0 => dim = n as usize - 1,
                _ => bail!("sort: DIM must be a positive scalar integer"),
            }
        }
        with_places(cx, x, dim, &order_along(x, dim, falling)?)
    }

    /// `[s, i] = sortrows (A)`, `[s, i] = sortrows (A, columns)`,
    /// `[s, i] = sortrows (..., "descend")`
    ///
    /// Sorts the rows by each of `columns` in turn, by default all. A negative column sorts
    /// downwards.
    ///
    /// >> disp (sortrows ([2 1; 1 9; 1 3]))
    ///    1   3
    ///    1   9
    ///    2   1
    fn sortrows(a: &Value, options: &[Value]) -> Result<(Value, Value)> {
        let (flags, others) = Flags::split("sortrows", options, &["ascend", "descend"])?;
        let [rows, width] = a.shape()[..] else { bail!("sortrows: A must be a 2-D matrix") };
        let columns = match others[..] {
            [] => (1..=if rows == 0 { 0 } else { width as i64 }).collect(),
            [columns] => whole_numbers(columns, "sortrows: C must be a vector of integers")?,
            _ => return Err(invalid_call()),
        };
        if columns.iter().any(|&j| j == 0 || j.unsigned_abs() as usize > width) {
            bail!("sortrows: all elements of C must be in the range [1, columns (A)]");
        }
        let columns: Vec<_> = columns
            .iter()
            .map(|&j| (j.unsigned_abs() as usize - 1, (j < 0) != flags.has("descend")))
            .collect();
        let order = match a.as_cell() {
            Some(cell) => {
                sorted_positions(&Keys::of_rows(&ranked_columns(cell, &columns)?, &columns)?.keys)?
            }
            None => sorted_positions(&Keys::of_rows(a, &columns)?.keys)?,
        };
        Ok((
            select_along(a, 0, order.iter().copied())?,
            subscripts(&order, line(order.len(), false))?,
        ))
    }

    /// `tf = issorted (x)`, `tf = issorted (x, mode)`, `tf = issorted (A, "rows", mode)`
    ///
    /// Whether a vector, or the rows of a matrix, are in order. `mode` is `"ascend"`, `"descend"`
    /// or `"either"`.
    ///
    /// >> disp (issorted ([1 2 2 5]))
    /// 1
    fn issorted(x: &Value, options: &[Value]) -> Result<bool> {
        let flags = Flags::parse(
            "issorted",
            options,
            &["rows", "either", "monotonic", "ascend", "descend", "ascending", "descending"],
        )?;
        let keys = match () {
            _ if x.is_empty() => return Ok(true),
            _ if flags.has("rows") => {
                Keys::of_rows(x, &(0..x.cols()).map(|j| (j, false)).collect::<Vec<_>>())?.keys
            }
            _ if x.shape().is_vector() => sortable("issorted", x)?.keys,
            _ => bail!("issorted: needs a vector"),
        };
        let falling = flags.has("descend") || flags.has("descending");
        Ok((!falling && keys.is_sorted())
            || ((falling || flags.has("either") || flags.has("monotonic"))
                && keys.iter().rev().is_sorted()))
    }

    /// `v = nth_element (x, n)`, `v = nth_element (x, n, dim)`
    ///
    /// The elements that would be at places `n` after sorting.
    ///
    /// >> disp (nth_element ([7 1 4], 2))
    /// 4
    fn nth_element(x: &Value, n: Numeric, dim: Option<Dim>) -> Result<Value> {
        let dim = Dim::or_default(dim, &x.shape());
        let wanted =
            Index::list_within(&line(x.shape().dim(dim), false), std::slice::from_ref(n.0))?[0]
                .to_vec();
        select_along(&take_along(x, dim, &order_along(x, dim, false)?)?, dim, wanted.into_iter())
    }

    /// `[v, i] = maxk (x, k)`, `[v, i] = mink (x, k)`, `[v, i] = maxk (x, k, dim)`
    ///
    /// The `k` largest, or smallest, elements along a dimension, the most extreme first and NaN
    /// last.
    ///
    /// >> disp (maxk ([3 9 1 7], 2))
    ///    9   7
    #[names("maxk", "mink")]
    fn maxk(cx: &mut Context, x: Numeric, k: usize, dim: Option<Dim>) -> Result<Vec<Value>> {
        let dim = Dim::or_default(dim, &x.shape());
        let keys = Keys::of(&x)?;
        let turned =
            |&key: &u64| if cx.name == "mink" || keys.is_missing(key) { key } else { !key };
        let keys = Array::new(x.shape(), keys.keys.iter().map(turned).collect());
        let places = map_lanes(&keys, dim, k.min(x.shape().dim(dim)), |lane, out| {
            out.copy_from_slice(&sorted_positions(lane)?[..out.len()]);
            Ok(())
        })?;
        with_places(cx, &x, dim, &places)
    }
);

/// A matrix that orders as the `columns` of a cell array do, each of which holds strings or
/// numbers.
fn ranked_columns(cell: &Array<Value>, columns: &[(usize, bool)]) -> Result<Value> {
    let mut ranks = Array::filled(cell.shape().clone(), 0u64)?;
    for &(j, _) in columns {
        let entries = cell.col(j);
        let column = if entries
            .iter()
            .all(|entry| entry.is_scalar() && entry.is_arithmetic() && !entry.is_char())
        {
            ops::concat(entries, 0, ops::Joining::Strict)?
        } else {
            Array::column(entries.to_vec()).into()
        };
        ranks[j * cell.rows()..][..cell.rows()]
            .copy_from_slice(&sortable("sortrows", &column)?.keys);
    }
    Ok(ranks.into())
}
