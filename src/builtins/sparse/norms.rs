//! Norms, condition numbers and symmetry.

use nalgebra::DMatrix;

use super::operand::{infinity_norm, one_norm};
use super::overloads::{Call, Outcome, methods, one};
use super::singular::largest_singular_value;
use crate::builtins::support::{Number, with_field};
use crate::numeric::linalg::euclidean_norm;
use crate::numeric::sparse::{Factored, adjoint_times_dense, times_dense};
use crate::ops;
use crate::runtime::Builtin;
use crate::runtime::prelude::*;
use crate::syntax::ast::{BinaryOp, UnaryOp};

/// Up to this many elements, exact answers from the full matrix are cheap.
const SMALL: usize = 40_000;

pub const METHODS: &[Builtin] = methods![
    first norm, first normest, first normest1, first condest, first issymmetric, first ishermitian,
];

#[derive(Clone, Copy, PartialEq)]
enum Measure {
    Norm,
    TwoNormEstimate,
    OneNormEstimate,
    ConditionEstimate,
    /// Whether the matrix is unchanged by this transpose.
    Symmetry(UnaryOp),
}

macro_rules! measures {
    ($($name:ident $measure:expr),+) => {$(
        fn $name(call: &mut Call) -> Outcome {
            measure($measure, call)
        }
    )+};
}

measures! {
    norm Measure::Norm,
    normest Measure::TwoNormEstimate,
    normest1 Measure::OneNormEstimate,
    condest Measure::ConditionEstimate,
    issymmetric Measure::Symmetry(UnaryOp::Transpose),
    ishermitian Measure::Symmetry(UnaryOp::ConjugateTranspose)
}

fn measure(measure: Measure, call: &mut Call) -> Outcome {
    let x = &call.args[0];
    let rest = &call.args[1..];
    let Value::Sparse(sparse) = x else { return Ok(None) };
    let word = rest.first().and_then(Value::as_str).map(|word| word.to_lowercase());
    let number = rest.first().and_then(Value::as_f64);
    if (x.numel() <= SMALL && call.cx.nargout < 2)
        || rest.len() > 1
        || (call.cx.nargout > 1 && measure != Measure::TwoNormEstimate)
        || (word.is_none() && number.is_none() && !rest.is_empty())
    {
        return Ok(None);
    }
    let is_of_entries = x.shape().is_vector()
        && number.is_none_or(|p| p >= 0.0)
        && word.as_ref().is_none_or(|w| w == "inf");
    Ok(one(match (measure, word.as_deref(), number) {
        (Measure::Norm, ..) if is_of_entries || word.as_deref() == Some("fro") => {
            call.ordinary_one(&[std::slice::from_ref(&sparse.entries()?.values), rest].concat())?
        }
        (Measure::Norm, None, Some(1.0)) | (Measure::OneNormEstimate, None, None) => {
            one_norm(x)?.into()
        }
        (Measure::Norm, Some("inf"), _) | (Measure::Norm, None, Some(f64::INFINITY)) => {
            infinity_norm(x)?.into()
        }
        (Measure::Norm, None, None | Some(2.0)) => match infinity_norm(x)? {
            bound if bound.is_normal() => largest_singular_value(call.cx, x)?.into(),
            bound => bound.into(),
        },
        (Measure::TwoNormEstimate, None, _) => {
            let (norm, steps) =
                with_field!([x], T => power_estimate::<T>(x, number.unwrap_or(1e-6)))?;
            return Ok(Some(smallvec::smallvec![norm.into(), steps.into()]));
        }
        (Measure::ConditionEstimate, None, _) if x.shape().is_square() => {
            let rcond = with_field!([x], T => {
                Factored::new(x.to_sparse::<T>()?)?.map_or(Ok(0.0), |a| a.rcond())
            })?;
            rcond.recip().into()
        }
        (Measure::Symmetry(_), ..) if !x.shape().is_square() => false.into(),
        (Measure::Symmetry(transpose), None | Some("skew" | "nonskew"), _) => {
            let transposed = ops::unary(transpose, x.clone())?;
            let transposed = if word.as_deref() == Some("skew") {
                ops::unary(UnaryOp::Minus, transposed)?
            } else {
                transposed
            };
            match number.filter(|&tolerance| tolerance > 0.0) {
                Some(tolerance) => {
                    infinity_norm(&ops::binary(BinaryOp::Sub, x.clone(), transposed)?)?
                        <= tolerance * infinity_norm(x)?
                }
                None => ops::is_equal(x, &transposed, false)?,
            }
            .into()
        }
        _ => return Ok(None),
    }))
}

/// Estimates the 2-norm by the power method. Also returns the number of iterations.
fn power_estimate<T: Number>(x: &Value, tolerance: f64) -> Result<(f64, usize)> {
    let a = x.to_sparse::<T>()?;
    let mut v = DMatrix::from_fn(a.cols, 1, |k, _| T::from_real(((k + 1) as f64).powi(2).sin()));
    let mut estimate = 0.0;
    let mut steps = 0;
    loop {
        v.unscale_mut(euclidean_norm(v.as_slice()).max(f64::MIN_POSITIVE));
        let image = times_dense(&a, &v)?;
        let previous = std::mem::replace(&mut estimate, euclidean_norm(image.as_slice()));
        steps += 1;
        if !estimate.is_normal() || estimate - previous <= tolerance.max(f64::EPSILON) * estimate {
            return Ok((estimate, steps));
        }
        v = adjoint_times_dense(&a, &image.unscale(estimate))?;
    }
}
