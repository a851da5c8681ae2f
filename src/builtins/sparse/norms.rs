//! Norms, condition numbers and symmetry.

use nalgebra::DMatrix;

use super::overloads::{Call, one};
use super::singular::largest_singular_value;
use crate::builtins::support::{Number, with_field};
use crate::numeric::linalg::euclidean_norm;
use crate::numeric::sparse::{Factored, adjoint_times_dense, times_dense};
use crate::ops;
use crate::runtime::prelude::*;
use crate::syntax::ast::{BinaryOp, UnaryOp};

/// Up to this many elements, exact answers from the full matrix are cheap.
const SMALL: usize = 40_000;

pub fn measure(call: &mut Call) -> Result<Option<Values>> {
    let name = call.cx.name;
    let x = &call.args[0];
    let rest = &call.args[1..];
    let Value::Sparse(sparse) = x else { return Ok(None) };
    let word = rest.first().and_then(Value::as_str).map(|word| word.to_lowercase());
    let number = rest.first().and_then(Value::as_f64);
    if (x.numel() <= SMALL && call.cx.nargout < 2)
        || rest.len() > 1
        || (word.is_none() && number.is_none() && !rest.is_empty())
    {
        return Ok(None);
    }
    let is_of_entries = x.shape().is_vector()
        && number.is_none_or(|p| p >= 0.0)
        && word.as_ref().is_none_or(|w| w == "inf");
    Ok(one(match (name, word.as_deref(), number) {
        ("norm", ..) if is_of_entries || word.as_deref() == Some("fro") => {
            call.ordinary_one(&[std::slice::from_ref(&sparse.entries()?.values), rest].concat())?
        }
        ("norm", None, Some(1.0)) | ("normest1", None, None) => one_norm(x)?.into(),
        ("norm", Some("inf"), _) | ("norm", None, Some(f64::INFINITY)) => infinity_norm(x)?.into(),
        ("norm", None, None | Some(2.0)) => match infinity_norm(x)? {
            bound if bound.is_normal() => largest_singular_value(call.cx, x)?.into(),
            bound => bound.into(),
        },
        ("normest", None, _) => {
            let (norm, steps) =
                with_field!([x], T => power_estimate::<T>(x, number.unwrap_or(1e-6)))?;
            return Ok(Some(smallvec::smallvec![norm.into(), steps.into()]));
        }
        ("condest", None, _) if x.shape().is_square() => {
            let rcond = with_field!([x], T => Factored::new(x.to_sparse::<T>()?)?.map_or(Ok(0.0), |a| a.rcond()))?;
            rcond.recip().into()
        }
        ("issymmetric" | "ishermitian", ..) if !x.shape().is_square() => false.into(),
        ("issymmetric" | "ishermitian", None | Some("skew" | "nonskew"), _) => {
            let turned = ops::unary(
                if name == "issymmetric" {
                    UnaryOp::Transpose
                } else {
                    UnaryOp::ConjugateTranspose
                },
                x.clone(),
            )?;
            let turned = if word.as_deref() == Some("skew") {
                ops::unary(UnaryOp::Minus, turned)?
            } else {
                turned
            };
            match number.filter(|&tolerance| tolerance > 0.0) {
                Some(tolerance) => {
                    infinity_norm(&ops::binary(BinaryOp::Sub, x.clone(), turned)?)?
                        <= tolerance * infinity_norm(x)?
                }
                None => ops::is_equal(x, &turned, false)?,
            }
            .into()
        }
        _ => return Ok(None),
    }))
}

fn largest(sizes: Vec<f64>) -> f64 {
    sizes.into_iter().fold(0.0, |most, x| if x > most || x.is_nan() { x } else { most })
}

pub fn one_norm(x: &Value) -> Result<f64> {
    with_field!([x], T => x.to_sparse::<T>()?.column_sizes().map(largest))
}

fn infinity_norm(x: &Value) -> Result<f64> {
    with_field!([x], T => x.to_sparse::<T>()?.row_sizes().map(largest))
}

/// The 2-norm by the power method, with the number of its steps.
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
