//! A few singular values.

use nalgebra::DMatrix;

use super::operand::{Applied, dividing, multiplying};
use super::option;
use super::spectral::{
    SMALL_ORDER, adjoint, checked_matrix, count_of, diagonal, search_for, shifted_inverse,
    warn_unconverged,
};
use crate::builtins::support::{Number, given, with_field};
use crate::numeric::linalg;
use crate::numeric::sparse::few_eigenvalues;
use crate::ops;
use crate::runtime::prelude::*;
use crate::syntax::ast::BinaryOp;

/// Singular triplets by falling value, and whether each has converged.
fn singular<T: Number>(
    a: &Value,
    count: usize,
    near: Option<f64>,
    options: Option<&Struct>,
) -> Result<(linalg::Svd<T>, Vec<bool>)> {
    if a.rows() < a.cols() {
        let (linalg::Svd { u, values, v }, converged) =
            singular::<T>(&adjoint(a)?, count, near, options)?;
        return Ok((linalg::Svd { u: v, values, v: u }, converged));
    }
    let n = a.cols();
    let times = multiplying::<T>(a)?;
    let (all, converged) = if n <= SMALL_ORDER.max(3 * count) && a.numel() <= 1 << 24 {
        (linalg::svd(a.to_array::<T>()?.matrix(), true)?, vec![true; count])
    } else {
        // The right vectors are eigenvectors of `a' * a`. The values come from `a` itself, to keep
        // their digits.
        let inverse =
            if near == Some(0.0) && a.rows() == n { dividing(a.to_sparse::<T>()?)? } else { None };
        let apply: Applied<T> = match (inverse, near) {
            (Some(inverse), _) => Box::new(move |x, _| inverse(&inverse(x, true)?, false)),
            (None, Some(near)) => {
                let gram = ops::binary(BinaryOp::MatMul, adjoint(a)?, a.clone())?;
                shifted_inverse(&gram, None, &mut (near * near).into())?
            }
            (None, None) => Box::new(|x, _| times(&times(x, false)?, true)),
        };
        // Nearness of squares is not quite that of the values, so there are some to spare.
        let sought = if near.is_some_and(|near| near > 0.0) { n.min(2 * count) } else { count };
        let (found, converged) = few_eigenvalues(&search_for(&apply, n, sought, options)?)?;
        let basis = found.vectors.map(T::from_complex);
        let mut part = linalg::svd(&times(&basis, false)?, true)?;
        part.v = linalg::multiply(&basis, &part.v)?;
        (part, converged)
    };
    let mut order: Vec<usize> = (0..all.values.len()).collect();
    if let Some(near) = near {
        order.sort_by(|&i, &j| {
            (all.values[i] - near).abs().total_cmp(&(all.values[j] - near).abs())
        });
    }
    order.truncate(count);
    // Octave keeps the order of nearness where half of the values or more are wanted.
    if 2 * count < n {
        order.sort_unstable();
    }
    let columns = |m: &DMatrix<T>| DMatrix::from_fn(m.nrows(), count, |i, j| m[(i, order[j])]);
    Ok((
        linalg::Svd {
            u: columns(&all.u),
            values: order.iter().map(|&k| all.values[k]).collect(),
            v: columns(&all.v),
        },
        converged,
    ))
}

/// The 2-norm of a finite matrix.
pub fn largest_singular_value(cx: &mut Context, a: &Value) -> Result<f64> {
    // The error in a value is the square of that in its vector.
    let options = Struct::scalar([("tol", Value::from(1e-9))]);
    let (values, converged) = with_field!([a], T => singular::<T>(a, 1, None, Some(&options)).map(|(svd, flags)| (svd.values, flags)))?;
    if !converged[0] {
        cx.warn(
            "Octave:norm-estimate",
            "norm: the 2-norm of this sparse matrix is only an estimate",
        )?;
    }
    Ok(values[0])
}

builtins!(
    /// `s = svds (A, k, sigma, options)`, `[U, S, V, flag] = svds (...)`
    ///
    /// The `k` (6) largest singular values of a large matrix, or those nearest a number `sigma`: 0,
    /// or `"smallest"`, for the smallest. The options `tol`, `maxit` and `p` are those of `eigs`.
    ///
    /// >> disp (svds (sparse ([3 0; 0 -4; 0 0]), 1))
    /// 4
    fn svds(
        cx: &mut Context,
        a: &Value,
        count: Option<&Value>,
        sigma: Option<&Value>,
        options: Option<&Struct>,
    ) -> Result<Values> {
        let most = checked_matrix("svds", a)?.rows().min(a.cols());
        let count = count_of("svds", given(count), most)?.min(most);
        let near = match given(sigma)
            .map(|sigma| (sigma.as_str().map(|word| word.to_lowercase()), sigma.as_f64()))
        {
            None => None,
            Some((Some(word), _)) if word == "l" || word == "largest" => None,
            Some((Some(word), _)) if word == "smallest" => Some(0.0),
            Some((_, Some(near))) if near >= 0.0 && near.is_finite() => Some(near),
            _ => bail!("svds: SIGMA must be a positive real value or the string 'L'"),
        };
        if count == 0 {
            return Ok(smallvec::smallvec![
                Value::empty(),
                Value::empty(),
                Value::empty(),
                false.into()
            ]);
        }
        // A start for Octave's doubled eigenproblem does not fit this one.
        let kept = ["tol", "maxit", "p"]
            .into_iter()
            .filter_map(|name| Some((name, option(options, name)?.clone())));
        let a = &a.cast(Class::Double)?;
        let options = Struct::scalar(kept);
        let (u, values, v, converged) = with_field!([a], T => singular::<T>(a, count, near, Some(&options))
            .map(|(svd, converged)| (Value::from(svd.u), svd.values, Value::from(svd.v), converged)))?;
        if cx.nargout < 4 {
            warn_unconverged(cx, &converged)?;
        }
        Ok(match cx.nargout {
            0 | 1 => smallvec::smallvec![Array::column(values).into()],
            _ => smallvec::smallvec![u, diagonal(values), v, converged.contains(&false).into()],
        })
    }
);
