//! A few singular values.

use nalgebra::DMatrix;

use super::operand::{Applied, dividing, multiplying};
use super::option;
use super::spectral::{
    SMALL_ORDER, adjoint, checked_matrix, count_of, diagonal, search_for, search_options,
    shifted_inverse, warn_unconverged,
};
use crate::builtins::support::{Number, given, with_field};
use crate::numeric::linalg::{self, Form};
use crate::numeric::sparse::{Operator, few_eigenvalues};
use crate::ops;
use crate::runtime::prelude::*;
use crate::syntax::ast::BinaryOp;

/// The singular triplets of the matrix within the span of some orthonormal columns.
fn within<T: Number>(times: Operator<T>, basis: &DMatrix<T>) -> Result<linalg::Svd<T>> {
    let mut part = linalg::svd(&times(basis, false)?, true)?;
    part.v = linalg::multiply(basis, &part.v)?;
    Ok(part)
}

/// Squaring hides the values far below the largest. This finds them again, from the matrix with
/// the triplets above them taken out.
fn recover_small<T: Number>(
    times: Operator<T>,
    mut part: linalg::Svd<T>,
    mut converged: Vec<bool>,
    options: Option<&Struct>,
) -> Result<(linalg::Svd<T>, Vec<bool>)> {
    let count = part.values.len();
    let noise = 100.0 * f64::EPSILON * part.values[0];
    let mut settled = 0;
    while part.values[settled] > noise || settled == 0 {
        let floor = 1e-4 * part.values[settled];
        settled = part.values.iter().take_while(|&&value| value >= floor).count();
        if settled == count {
            break;
        }
        let [u, v] = [&part.u, &part.v].map(|side| side.columns(0, settled).into_owned());
        let outside = |basis: &DMatrix<T>, x: &DMatrix<T>| -> Result<DMatrix<T>> {
            let along = linalg::product(basis, Form::Adjoint, x, Form::Plain)?;
            Ok(x - linalg::multiply(basis, &along)?)
        };
        let deflated = |x: &DMatrix<T>, _| {
            outside(&v, &times(&outside(&u, &times(&outside(&v, x)?, false)?)?, true)?)
        };
        let mut search = search_for(&deflated, v.nrows(), count - settled, options)?;
        search.tolerance = search.tolerance.max(1e-10);
        let (found, flags) = few_eigenvalues(&search)?;
        part.v.columns_mut(settled, count - settled).copy_from(&found.vectors.map(T::from_complex));
        part = within(times, &linalg::qr(&part.v, true)?.q)?;
        for (k, flag) in (settled..).zip(flags) {
            converged[k] = flag || part.values[k] <= noise;
        }
    }
    Ok((part, converged))
}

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
        let part = within(&*times, &found.vectors.map(T::from_complex))?;
        match near {
            None => recover_small(&*times, part, converged, options)?,
            Some(_) => (part, converged),
        }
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
    let (values, converged) = with_field!([a], T => {
        let (svd, converged) = singular::<T>(a, 1, None, Some(&options))?;
        (svd.values, converged)
    });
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
        options: &[Value],
    ) -> Result<Values> {
        let options = Some(&search_options("svds", options)?);
        let most = checked_matrix("svds", a)?.rows().min(a.cols());
        let count = count_of("svds", given(count), most)?.min(most);
        let ends = [("largest", None), ("smallest", Some(0.0))];
        let near = match given(sigma).map(|sigma| (sigma, sigma.as_f64())) {
            None => None,
            Some((word, _)) if word.is_char() => choose("svds", "SIGMA", word, &ends)?,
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
        let (u, values, v, converged) = with_field!([a], T => {
            let (svd, converged) = singular::<T>(a, count, near, Some(&options))?;
            (Value::from(svd.u), svd.values, Value::from(svd.v), converged)
        });
        if cx.nargout < 4 {
            warn_unconverged(cx, &converged)?;
        }
        Ok(match cx.nargout {
            0 | 1 => smallvec::smallvec![Array::column(values).into()],
            _ => smallvec::smallvec![u, diagonal(values), v, converged.contains(&false).into()],
        })
    }
);
