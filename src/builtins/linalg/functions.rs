//! Functions of a matrix as a whole.

use super::square_of;
use crate::builtins::support::{in_field, rounded_like};
use crate::numeric::linalg;
use crate::ops::unary_kernel::UnaryKernel;
use crate::runtime::prelude::*;
use crate::value::Diagonal;

/// Applies `function` elementwise to a scalar or to the diagonal of a diagonal matrix, which equals
/// the matrix function there. Returns `None` for any other matrix.
fn of_diagonal(a: &Value, function: UnaryKernel) -> Result<Option<Value>> {
    Ok(match a {
        Value::Diagonal(d) if d.rows == d.cols => {
            Some(Diagonal::value(d.rows, d.cols, function.apply(&d.values)?))
        }
        _ if a.is_scalar() => Some(function.apply(a)?),
        _ => None,
    })
}

builtins!(
    /// `E = expm (A)`
    ///
    /// The matrix exponential, `I + A + A^2/2 + ...`.
    ///
    /// >> disp (expm ([0 3; 0 0]))
    ///    1   3
    ///    0   1
    fn expm(a: Numeric) -> Result<Value> {
        let general =
            || in_field!([a], T => Ok(linalg::expm(square_of::<T>("expm", &a)?.matrix())?.into()));
        of_diagonal(&a, UnaryKernel::Exp)?.map_or_else(general, Ok)
    }

    /// `L = logm (A)`, `S = sqrtm (A)`
    ///
    /// The principal logarithm and square root: `expm (L)` and `S * S` are `A`.
    ///
    /// >> disp (sqrtm ([4 5; 0 9]))
    ///    2   1
    ///    0   3
    #[names("logm", "sqrtm")]
    fn logm(cx: &mut Context, a: Numeric) -> Result<Value> {
        if let Some(image) =
            of_diagonal(&a, if cx.name == "logm" { UnaryKernel::Log } else { UnaryKernel::Sqrt })?
        {
            return Ok(image);
        }
        let function = if cx.name == "logm" { linalg::logm } else { linalg::sqrtm };
        let image = function(square_of(cx.name, &a)?.matrix())?;
        if !linalg::all_finite(&image) {
            let message = format!("{}: matrix is singular; may not have such a function", cx.name);
            cx.warn("Octave:sqrtm:SingularMatrix", &message)?;
        }
        rounded_like(image.into(), &[&a])
    }
);
