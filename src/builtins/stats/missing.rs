//! Finding, removing and filling missing values.

use super::samples::real_data;
use crate::builtins::support::select_along;
use crate::ops::reduce::{fold, map_lanes};
use crate::runtime::Arguments;
use crate::runtime::prelude::*;

fn gaps(x: &Value) -> Result<Array<bool>> {
    match x.as_cell() {
        Some(cell) if x.is_cellstr() => cell.map(Value::is_empty),
        _ => x.to_complex()?.map(|z| z.is_nan()),
    }
}

/// Computes the value for a missing element. The arguments are the lane, the positions of its known
/// values, how many of those precede the element, and the element's position.
type Filler = fn(&[f64], &[usize], usize, usize) -> Option<f64>;

const METHODS: [&str; 5] = ["constant", "previous", "next", "nearest", "linear"];

/// The filler for `method`, or `None` for `"constant"`.
fn filler(method: &str) -> Option<Filler> {
    Some(match method {
        "previous" => |lane, known, before, _| Some(lane[known[before.checked_sub(1)?]]),
        "next" => |lane, known, before, _| Some(lane[*known.get(before)?]),
        "nearest" => |lane, known, before, at| {
            let neighbours = known[before.saturating_sub(1)..].iter().take(2).rev();
            neighbours.min_by_key(|place| place.abs_diff(at)).map(|&place| lane[place])
        },
        "linear" => |lane, known, before, at| {
            let &[a, b] =
                known[before.saturating_sub(1).min(known.len().checked_sub(2)?)..].first_chunk()?;
            Some(lane[a] + (lane[b] - lane[a]) * (at as f64 - a as f64) / (b - a) as f64)
        },
        _ => return None,
    })
}

builtins!(
    /// `tf = ismissing (x)`
    ///
    /// Whether each element is NaN or, in a cell array of strings, empty.
    ///
    /// >> disp (ismissing ([1 NaN]))
    ///   0  1
    fn ismissing(x: &Value) -> Result<Value> {
        Ok(gaps(x)?.into())
    }

    /// `[y, removed] = rmmissing (x)`, `[y, removed] = rmmissing (x, dim)`
    ///
    /// Removes the missing elements of a vector, or the rows of a matrix that have any; with `dim`
    /// 2, the columns.
    ///
    /// >> disp (rmmissing ([1 2; NaN 4]))
    ///    1   2
    fn rmmissing(x: &Value, dim: Option<Dim>) -> Result<(Value, Value)> {
        let dim = dim.map_or(usize::from(x.shape().is_row()), |dim| dim.0);
        if dim > 1 || !x.shape().is_matrix() {
            bail!("rmmissing: X must be a vector or a matrix, and DIM 1 or 2");
        }
        let removed = fold(&gaps(x)?, 1 - dim, false, |any, is_gap| any || is_gap)?;
        let kept: Vec<usize> = (0..removed.len()).filter(|&k| !removed[k]).collect();
        Ok((select_along(x, dim, kept.into_iter())?, removed.into()))
    }

    /// `y = fillmissing (x, method)`, `y = fillmissing (x, "constant", value)`,
    /// `y = fillmissing (..., dim)`
    ///
    /// Replaces NaN by the `"previous"`, `"next"` or `"nearest"` value along `dim`, by `"linear"`
    /// interpolation, or by a constant: one for all, or one for each column.
    ///
    /// >> disp (fillmissing ([1 NaN 5], "linear"))
    ///    1   3   5
    fn fillmissing(x: Numeric, method: &Value, rest: &[Value]) -> Result<Value> {
        let method = choose_word("fillmissing", "METHOD", method, &METHODS)?;
        let data = real_data("fillmissing", &x)?;
        let mut rest = Arguments::new("fillmissing", rest);
        let constants: Option<Real> = (method == "constant").then(|| rest.take()).transpose()?;
        let dim = Dim::or_default(rest.take()?, data.shape());
        let len = data.shape().dim(dim);
        if rest.peek().is_some()
            || constants
                .as_ref()
                .is_some_and(|list| list.len() != 1 && list.len() * len != data.len())
        {
            return Err(invalid_call());
        }
        let fill = filler(method);
        let mut constants = constants.iter().flat_map(|list| list.iter().copied().cycle());
        let filled = map_lanes(&data, dim, len, |lane, out| {
            let known: Vec<usize> = (0..len).filter(|&k| !lane[k].is_nan()).collect();
            let constant = constants.next();
            out.copy_from_slice(lane);
            for (at, gap) in out.iter_mut().enumerate().filter(|(_, x)| x.is_nan()) {
                let before = known.partition_point(|&k| k < at);
                *gap = constant.or_else(|| fill?(lane, &known, before, at)).unwrap_or(f64::NAN);
            }
            Ok(())
        })?;
        Value::from(filled).cast(x.class())
    }
);
