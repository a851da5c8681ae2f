//! `chol`, `lu`, `qr`, `inv` and `det`, with sparse factors.

use super::overloads::{Call, Outcome, methods, one};
use super::{column_permutation, identity};
use crate::builtins::support::{Number, line, subscripts, with_field};
use crate::limits::try_collect;
use crate::numeric::linalg::zeros;
use crate::numeric::sparse::{
    self, Csc, Elimination, Factored, Fill, Lu, Qr, column_minimum_degree, minimum_degree,
};
use crate::ops;
use crate::runtime::Builtin;
use crate::runtime::prelude::*;
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::value::Permutation;

/// Up to this many elements `qr` factors the full matrix, so that the signs match Octave's.
const SMALL: usize = 40_000;

pub const METHODS: &[Builtin] =
    methods![first chol, first lu, first qr, first linsolve, first det, first inv or "inverse"];

fn chol(call: &mut Call) -> Outcome {
    let [a, rest @ ..] = call.args else { return Ok(None) };
    with_field!([a], T => cholesky_factors::<T>(call.cx.nargout, a, rest)).map(Some)
}

fn lu(call: &mut Call) -> Outcome {
    let [a, rest @ ..] = call.args else { return Ok(None) };
    with_field!([a], T => lu_factors::<T>(call.cx.nargout, a, rest)).map(Some)
}

fn qr(call: &mut Call) -> Outcome {
    qr_factors(call).map(Some)
}

fn linsolve(call: &mut Call) -> Outcome {
    let ([a, b], 0 | 1) = (call.args, call.cx.nargout) else { return Ok(None) };
    call.cx.binary(BinaryOp::MatLeftDiv, a.clone(), b.clone()).map(one)
}

fn det(call: &mut Call) -> Outcome {
    let a = &call.args[0];
    if !a.shape().is_square() {
        bail!("det: A must be a square matrix");
    }
    with_field!([a], T => determinant::<T>(call.cx.nargout, a)).map(Some)
}

fn inv(call: &mut Call) -> Outcome {
    let a = &call.args[0];
    if !a.shape().is_square() {
        bail!("inverse: argument must be a square matrix");
    }
    with_field!([a], T => inverse::<T>(call.cx, a)).map(Some)
}

fn order_as(order: &[usize], is_vector: bool) -> Result<Value> {
    if is_vector {
        subscripts(order, line(order.len(), true))
    } else {
        Ok(column_permutation(order)?.into())
    }
}

fn cholesky_factors<T: Number>(nargout: usize, a: &Value, options: &[Value]) -> Result<Values> {
    let flags = Flags::parse("chol", options, &["vector", "lower", "upper"])?;
    if !a.shape().is_square() {
        bail!("chol: A must be a square matrix");
    }
    let n = a.rows();
    let a = a.to_sparse::<T>()?;
    let mut lower = if flags.has("lower") { a } else { a.adjoint()? };
    let mut order = Vec::new();
    if nargout > 2 {
        let half = lower.triplets().filter(|entry| entry.0 >= entry.1);
        let whole = Csc::from_triplets(
            n,
            n,
            half.flat_map(|(i, j, x)| [(j, i, x.conjugate()), (i, j, x)]),
            |_, last| last,
        )?;
        order = minimum_degree(&whole)?;
        lower = whole.reordered(&order)?;
    }
    let (mut l, failure) = sparse::cholesky(&lower, Fill::Above(0.0), false)?;
    match failure {
        Some(_) if nargout < 2 => bail!("chol: input matrix must be positive definite"),
        Some((done @ 1.., _)) => l = l.moved(n, done, &|i, j| Some((i, j)))?,
        _ => {}
    }
    let factor = if flags.has("lower") { l } else { l.adjoint()? };
    Ok(smallvec::smallvec![
        factor.into(),
        usize::from(failure.is_some()).into(),
        order_as(&order, flags.has("vector"))?
    ])
}

/// A fill-reducing column ordering: AMD for a nearly symmetric pattern, and otherwise COLAMD.
fn order_for_lu<T: Number>(a: &Csc<T>) -> Result<Vec<usize>> {
    let is_nearly_symmetric = a.rows == a.cols
        && (0..a.cols).all(|k| a.find(k, k).is_some())
        && 10 * a.positions().filter(|&(i, j)| a.find(j, i).is_some()).count() >= 9 * a.nnz();
    if is_nearly_symmetric { minimum_degree(a) } else { column_minimum_degree(a) }
}

fn lu_factors<T: Number>(nargout: usize, a: &Value, options: &[Value]) -> Result<Values> {
    let (flags, numbers) = Flags::split("lu", options, &["vector", "matrix"])?;
    let threshold = match numbers[..] {
        [] if nargout > 3 => 0.1,
        [] => 1.0,
        [threshold] if matches!(threshold.numel(), 1 | 2) => {
            threshold.to_real()?[0].clamp(f64::MIN_POSITIVE, 1.0)
        }
        _ => return Err(invalid_call()),
    };
    let a = a.to_sparse::<T>()?;
    // With a fifth result, each row is first divided by the sum of its magnitudes.
    let sizes = if nargout > 4 { a.row_sizes()? } else { Vec::new() };
    let scale = |row: usize| Some(sizes[row]).filter(|size| size.is_normal()).unwrap_or(1.0);
    let a = if nargout > 4 { a.rewritten(|row, _, x| x.unscale(scale(row)))? } else { a };
    let order = if nargout > 3 { order_for_lu(&a)? } else { try_collect(0..a.cols)? };
    let Lu { l, u, rows } = sparse::lu(&a, &order, Elimination::complete(threshold))?;
    let mut factors: Values = match nargout {
        0 | 1 => {
            let triplets = l.triplets().filter(|entry| entry.0 != entry.1).chain(u.triplets());
            smallvec::smallvec![
                Csc::from_triplets(a.rows, a.cols, triplets, |_, last| last)?.into()
            ]
        }
        2 => smallvec::smallvec![
            l.moved(l.rows, l.cols, &|i, j| Some((rows[i], j)))?.into(),
            u.into()
        ],
        _ if flags.has("vector") => {
            let column = |order: &[usize]| subscripts(order, line(order.len(), false));
            smallvec::smallvec![l.into(), u.into(), column(&rows)?, column(&order)?]
        }
        _ => {
            let p = Permutation { columns: rows };
            let q = Permutation { columns: order }.inverse();
            smallvec::smallvec![
                l.into(),
                u.into(),
                Value::Permutation(p.into()),
                Value::Permutation(q.into())
            ]
        }
    };
    if nargout > 4 {
        factors.push(Csc::diagonal(a.rows, a.rows, scale)?.into());
    }
    Ok(factors)
}

fn is_odd(order: &[usize]) -> bool {
    let mut order = order.to_vec();
    let mut is_odd = false;
    for at in 0..order.len() {
        while order[at] != at {
            let home = order[at];
            order.swap(at, home);
            is_odd = !is_odd;
        }
    }
    is_odd
}

fn determinant<T: Number>(nargout: usize, a: &Value) -> Result<Values> {
    let a = a.to_sparse::<T>()?;
    let order = order_for_lu(&a)?;
    let Lu { u, rows, .. } = sparse::lu(&a, &order, Elimination::complete(0.1))?;
    // The exponent is accumulated separately, so that no partial product can overflow.
    let mut product = if is_odd(&rows) == is_odd(&order) { T::one() } else { -T::one() };
    let mut exponent = 0i32;
    for k in 0..a.cols {
        product *= u.at(k, k);
        let shift = libm::frexp(product.norm1()).1.clamp(-1000, 1000);
        (product, exponent) =
            (product.scale(libm::ldexp(1.0, -shift)), exponent.saturating_add(shift));
    }
    let z = product.to_complex();
    let rcond = if nargout > 1 { Factored::new(a)?.map_or(Ok(0.0), |a| a.rcond())? } else { 0.0 };
    Ok(smallvec::smallvec![
        C64::new(libm::ldexp(z.re, exponent) + 0.0, libm::ldexp(z.im, exponent)).into(),
        rcond.into()
    ])
}

fn inverse<T: Number>(cx: &mut Context, a: &Value) -> Result<Values> {
    let matrix = a.to_sparse::<T>()?;
    let n = a.rows();
    if n == 0 {
        return Ok(smallvec::smallvec![a.clone(), f64::INFINITY.into()]);
    } else if matrix.nnz() == 0 {
        bail!("inverse of the null matrix not defined");
    }
    let factored = Factored::new(matrix.borrowed())?;
    let rcond = factored.as_ref().map_or(Ok(0.0), Factored::rcond)?;
    let singular = factored.as_ref().map_or(Ok(Some(0.0)), Factored::ill_conditioned)?;
    if let (Some(rcond), 0 | 1) = (singular, cx.nargout) {
        cx.warn_singular(rcond)?;
    }
    let inverse = match factored {
        Some(_) if matrix.bandwidths() == (0, 0) => {
            ops::binary(BinaryOp::MatLeftDiv, a.clone(), identity(n, n)?)?
        }
        Some(factored) if singular != Some(0.0) => {
            let mut result = sparse::Columns::new(n, n, matrix.nnz())?;
            for first in (0..n).step_by(64) {
                let mut block = zeros::<T>(n, 64.min(n - first))?;
                (0..block.ncols()).for_each(|k| block[(first + k, k)] = T::one());
                factored.solve(block.as_mut_slice(), false)?;
                block.as_slice().chunks(n).try_for_each(|column| result.push_dense(column))?;
            }
            result.finish().into()
        }
        _ => matrix.map(|_| f64::INFINITY)?.into(),
    };
    Ok(smallvec::smallvec![inverse, rcond.into()])
}

fn qr_factors(call: &mut Call) -> Result<Values> {
    let a = &call.args[0];
    let nargout = call.cx.nargout;
    let (flags, mut others) =
        Flags::split("qr", &call.args[1..], &["econ", "vector", "matrix", "0"])?;
    let has_zero = others.pop_if(|last| last.as_f64() == Some(0.0)).is_some() || flags.has("0");
    let is_economy = has_zero || flags.has("econ");
    let is_vector = has_zero || flags.has("vector");
    let sides = match others[..] {
        [] => None,
        [b] if b.rows() != a.rows() || !b.shape().is_matrix() => bail!("qr: dimension mismatch"),
        [b] if nargout < 2 => {
            return Ok(smallvec::smallvec![call.cx.binary(
                BinaryOp::MatLeftDiv,
                a.clone(),
                b.clone()
            )?]);
        }
        [b] => Some(b),
        _ => return Err(invalid_call()),
    };
    let order = if nargout > 2 {
        column_minimum_degree(&a.to_sparse::<bool>()?.pattern)?
    } else {
        try_collect(0..a.cols())?
    };
    let rows = if is_economy { a.rows().min(a.cols()) } else { a.rows() };
    // `Q` is a full matrix, so a call that asks for it gains nothing from a sparse factorisation.
    let (first, r) = if a.numel() <= SMALL || (sides.is_none() && nargout > 1) {
        let ordered = ops::index(a, &[":".into(), order_as(&order, true)?])?.dense()?;
        let args = [ordered, 0.0.into()];
        let mut parts = call.cx.call(
            &"qr".into(),
            &args[..if is_economy || nargout < 2 { 2 } else { 1 }],
            2,
        )?;
        let r = parts.pop().ok_or_else(invalid_call)?;
        let q = parts.pop().ok_or_else(invalid_call)?;
        let first = match sides {
            Some(b) => ops::binary(
                BinaryOp::MatMul,
                ops::unary(UnaryOp::ConjugateTranspose, q)?,
                b.dense()?,
            )?,
            None => q,
        };
        (first, ops::resize(&r, Shape::matrix(rows, a.cols()))?.sparsified()?)
    } else {
        let b = sides
            .cloned()
            .map_or_else(|| Value::zeros(Shape::matrix(a.rows(), 0), Class::Double), Ok)?;
        with_field!([a, b], T => {
            let qr = Qr::new(&a.to_sparse::<T>()?, order.clone(), b.to_array()?.matrix())?;
            (qr.rotated_sides(rows)?.into(), qr.r(rows)?.into())
        })
    };
    Ok(if nargout < 2 {
        smallvec::smallvec![r]
    } else {
        smallvec::smallvec![first, r, order_as(&order, is_vector)?]
    })
}
