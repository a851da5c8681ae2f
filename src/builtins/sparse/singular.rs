//! `svds`: a few singular values of a large matrix.

use nalgebra::DMatrix;

use super::operand::{BoxedOperator, inverse_operator, product_operator};
use super::option;
use super::spectral::{
    SMALL_ORDER, adjoint, checked_matrix, count_of, diagonal, search_for, search_options,
    shift_invert_operator, warn_unconverged,
};
use crate::builtins::support::{Number, given, with_field};
use crate::numeric::linalg::{self, Form};
use crate::numeric::sparse::{Operator, few_eigenvalues};
use crate::ops;
use crate::runtime::prelude::*;
use crate::syntax::ast::BinaryOp;

/// The Rayleigh-Ritz step: the singular triplets of the matrix restricted to an orthonormal
/// `basis`.
fn rayleigh_ritz<T: Number>(times: Operator<T>, basis: &DMatrix<T>) -> Result<linalg::Svd<T>> {
    let mut part = linalg::svd(&times(basis, false)?, true)?;
    part.v = linalg::multiply(basis, &part.v)?;
    Ok(part)
}

/// Recomputes the singular values far below the largest, which are lost to rounding in `a' * a`,
/// after deflating the larger triplets.
fn recover_small<T: Number>(
    times: Operator<T>,
    mut part: linalg::Svd<T>,
    mut converged: Vec<bool>,
    options: Option<&Struct>,
) -> Result<(linalg::Svd<T>, Vec<bool>)> {
    let count = part.values.len();
    let noise = 100.0 * f64::EPSILON * part.values[0];
    let mut accurate = 0;
    while part.values[accurate] > noise || accurate == 0 {
        let floor = 1e-4 * part.values[accurate];
        accurate = part.values.iter().take_while(|&&value| value >= floor).count();
        if accurate == count {
            break;
        }
        let [u, v] = [&part.u, &part.v].map(|side| side.columns(0, accurate).into_owned());
        let project_out = |basis: &DMatrix<T>, x: &DMatrix<T>| -> Result<DMatrix<T>> {
            let along = linalg::product(basis, Form::Adjoint, x, Form::Plain)?;
            Ok(x - linalg::multiply(basis, &along)?)
        };
        let deflated = |x: &DMatrix<T>, _| {
            project_out(&v, &times(&project_out(&u, &times(&project_out(&v, x)?, false)?)?, true)?)
        };
        let mut search = search_for(&deflated, v.nrows(), count - accurate, options)?;
        search.tolerance = search.tolerance.max(1e-10);
        let (found, flags) = few_eigenvalues(&search)?;
        part.v
            .columns_mut(accurate, count - accurate)
            .copy_from(&found.vectors.map(T::from_complex));
        part = rayleigh_ritz(times, &linalg::qr(&part.v, true)?.q)?;
        for (k, flag) in (accurate..).zip(flags) {
            converged[k] = flag || part.values[k] <= noise;
        }
    }
    Ok((part, converged))
}

/// Computes `count` singular triplets, the largest or those nearest to `near`, and whether each has
/// converged.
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
    let times = product_operator::<T>(a)?;
    let (all, converged) = if n <= SMALL_ORDER.max(3 * count) && a.numel() <= 1 << 24 {
        (linalg::svd(a.to_array::<T>()?.matrix(), true)?, vec![true; count])
    } else {
        // The right singular vectors are eigenvectors of `a' * a`. The values are then computed
        // from `a` itself, because squaring loses accuracy.
        let inverse = if near == Some(0.0) && a.rows() == n {
            inverse_operator(a.to_sparse::<T>()?)?
        } else {
            None
        };
        let apply: BoxedOperator<T> = match (inverse, near) {
            (Some(inverse), _) => Box::new(move |x, _| inverse(&inverse(x, true)?, false)),
            (None, Some(near)) => {
                let gram = ops::binary(BinaryOp::MatMul, adjoint(a)?, a.clone())?;
                shift_invert_operator(&gram, None, &mut (near * near).into())?
            }
            (None, None) => Box::new(|x, _| times(&times(x, false)?, true)),
        };
        // The squares nearest to the squared target need not belong to the values nearest to the
        // target, so extra values are computed.
        let sought = if near.is_some_and(|near| near > 0.0) { n.min(2 * count) } else { count };
        let (found, converged) = few_eigenvalues(&search_for(&apply, n, sought, options)?)?;
        let part = rayleigh_ritz(&*times, &found.vectors.map(T::from_complex))?;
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
    // Octave sorts by distance from the target if half of the values or more are requested, and
    // otherwise by size.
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
    // The error in a singular value is the square of the error in its vector, so a loose tolerance
    // is enough.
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
        // `v0` is dropped, because Octave's starting vector is for the augmented matrix
        // `[0 A; A' 0]`, which is not used here.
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
