//! `sort` and `unique`, without the zeros that a sparse matrix does not store.

use super::overloads::{Call, Outcome, methods, one};
use crate::builtins::support::line;
use crate::numeric::sparse::Columns;
use crate::ops;
use crate::runtime::prelude::*;
use crate::runtime::{Builtin, FromArgument};

pub const METHODS: &[Builtin] = methods![first sort, first unique];

fn sort(call: &mut Call) -> Outcome {
    let x = &call.args[0];
    let (flags, others) = Flags::split("sort", &call.args[1..], &["ascend", "descend"])
        .unwrap_or_else(|_| (Flags::default(), call.args.iter().collect()));
    let dim = match others[..] {
        _ if call.cx.nargout > 1 || x.is_complex() => return Ok(None),
        [] => x.shape().default_dim(),
        [dim]
            if !dim.is_sparse()
                && let Some(Dim(dim @ (0 | 1))) = Dim::from_argument(dim)? =>
        {
            dim
        }
        _ => return Ok(None),
    };
    let a = x.to_sparse::<f64>()?;
    let a = if dim == 0 { a } else { a.transposed()? };
    let descends = flags.has("descend");
    let mut sorted = Columns::new(a.rows, a.cols, a.nnz())?;
    for col in 0..a.cols {
        let mut lane = a.values[a.range(col)].to_vec();
        lane.sort_by(|x, y| x.partial_cmp(y).unwrap_or_else(|| x.is_nan().cmp(&y.is_nan())));
        if descends {
            lane.reverse();
        }
        let zeros = a.rows - lane.len();
        for (at, &x) in lane.iter().enumerate() {
            sorted.push(if (x < 0.0) == descends { at + zeros } else { at }, x)?;
        }
        sorted.end_column();
    }
    let sorted = sorted.finish();
    let sorted = Value::from(if dim == 0 { sorted } else { sorted.transposed()? });
    ops::sparse::map(&sorted, &mut |values| values.cast(x.class())).map(one)
}

fn unique(call: &mut Call) -> Outcome {
    let [x @ Value::Sparse(sparse)] = call.args else { return Ok(None) };
    if call.cx.nargout > 1 || x.is_empty() {
        return Ok(None);
    }
    let mut values = vec![sparse.entries()?.values.clone()];
    if sparse.nnz()? < x.numel() {
        values.push(Value::zeros(Shape::SCALAR, x.class())?);
    }
    let distinct = call.ordinary_one(&[ops::concat(&values, 0, ops::Joining::Sides)?])?;
    ops::reshape(&distinct, line(distinct.numel(), x.rows() == 1)).map(one)
}
