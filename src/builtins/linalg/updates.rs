//! Updates of Cholesky and QR factorisations. Each rebuilds the changed matrix and factors it
//! again.

use nalgebra::DMatrix;

use super::factorizations::definite_factor;
use super::{matrix_of, square_of};
use crate::builtins::support::{all_rounded_like, rounded_like};
use crate::numeric::linalg::{self, Form, Qr, multiply, product};
use crate::ops::Index;
use crate::runtime::prelude::*;

type Matrix = DMatrix<C64>;

fn gram(name: &str, r: &Value) -> Result<Matrix> {
    let r = square_of::<C64>(name, r)?.matrix().upper_triangle();
    product(&r, Form::Adjoint, &r, Form::Plain)
}

/// Factors `a` and returns the factor with the error code 0. If `a` is not positive definite and
/// the caller takes the code, returns the old factor `r` with the code 1.
fn updated_cholesky(cx: &Context, a: &Matrix, r: &Value) -> Result<(Value, usize)> {
    match definite_factor(cx.name, a) {
        Ok(factor) => Ok((rounded_like(factor.into(), &[r])?, 0)),
        Err(_) if cx.nargout > 1 => Ok((r.clone(), 1)),
        Err(error) => Err(error),
    }
}

fn positions(len: usize, subscripts: &Value) -> Result<Vec<usize>> {
    Ok(Index::list_within(&Shape::matrix(len, 1), std::slice::from_ref(subscripts))?[0].to_vec())
}

/// The permutation that moves the item at position `from` to position `to`, both counted from 1.
fn shift_permutation(name: &str, len: usize, from: usize, to: usize) -> Result<Vec<usize>> {
    if !(1..=len).contains(&from) || !(1..=len).contains(&to) {
        bail!("{name}: index out of range");
    }
    let mut order: Vec<usize> = (0..len).filter(|&at| at != from - 1).collect();
    order.insert(to - 1, from - 1);
    Ok(order)
}

/// Changes `q * r` and factors it again.
fn updated_qr(
    name: &str,
    q: &Value,
    r: &Value,
    change: &dyn Fn(Matrix) -> Result<Matrix>,
) -> Result<Vec<Value>> {
    if q.cols() != r.rows() {
        bail!("{name}: Q and R dimensions don't match");
    }
    let changed = change(multiply(
        matrix_of::<C64>(name, q)?.matrix(),
        matrix_of::<C64>(name, r)?.matrix(),
    )?)?;
    let Qr { q: new_q, r: new_r } = linalg::qr(&changed, !q.shape().is_square())?;
    all_rounded_like(vec![new_q.into(), new_r.into()], &[q, r])
}

/// Transposes `a` if the `options` say `"row"`, so that the callers only need to handle columns.
fn oriented(name: &str, a: Matrix, options: &[Value]) -> Result<Matrix> {
    Ok(if Flags::parse(name, options, &["row", "col"])?.has("row") { a.transpose() } else { a })
}

builtins!(
    /// `[R1, failed] = cholupdate (R, u)`, `[R1, failed] = cholupdate (R, u, "-")`
    ///
    /// The Cholesky factor of `R' * R + u * u'`, or of `R' * R - u * u'`.
    ///
    /// >> disp (cholupdate (3, 4))
    /// 5
    fn cholupdate(
        cx: &mut Context,
        r: Numeric,
        u: Numeric,
        options: &[Value],
    ) -> Result<(Value, usize)> {
        let sign =
            if Flags::parse("cholupdate", options, &["+", "-"])?.has("-") { -1.0 } else { 1.0 };
        if u.shape() != Shape::matrix(r.rows(), 1) {
            bail!("cholupdate: dimension mismatch between R and X");
        }
        let u = u.to_complex()?;
        updated_cholesky(
            cx,
            &(gram("cholupdate", &r)?
                + product(u.matrix(), Form::Plain, u.matrix(), Form::Adjoint)?.scale(sign)),
            &r,
        )
    }

    /// `[R1, failed] = cholinsert (R, j, x)`
    ///
    /// The Cholesky factor after `x` is inserted as row and column `j` of `R' * R`.
    ///
    /// >> disp (cholinsert (2, 2, [2; 10]))
    ///    2   1
    ///    0   3
    fn cholinsert(cx: &mut Context, r: Numeric, j: usize, x: Numeric) -> Result<(Value, usize)> {
        if x.numel() != r.rows() + 1 || !(1..=x.numel()).contains(&j) {
            bail!("cholinsert: dimension mismatch between R and X");
        }
        let mut a =
            gram("cholinsert", &r)?.insert_row(j - 1, C64::ZERO).insert_column(j - 1, C64::ZERO);
        for (i, &z) in x.to_complex()?.iter().enumerate() {
            (a[(j - 1, i)], a[(i, j - 1)]) = (z.conj(), z);
        }
        if a[(j - 1, j - 1)].im != 0.0 {
            return if cx.nargout > 1 {
                Ok((r.clone(), 3))
            } else {
                Err(err!("cholinsert: diagonal element must be real"))
            };
        }
        updated_cholesky(cx, &a, &r)
    }

    /// `R1 = choldelete (R, j)`, `R1 = cholshift (R, i, j)`
    ///
    /// The Cholesky factor after row and column `j` of `R' * R` are deleted, or after those
    /// numbered `i` move to `j`.
    ///
    /// >> disp (choldelete ([2 1; 0 3], 2))
    /// 2
    #[names("choldelete", "cholshift")]
    fn choldelete(
        cx: &mut Context,
        r: Numeric,
        i: usize,
        j: Option<usize>,
    ) -> Result<(Value, usize)> {
        if j.is_some() != (cx.name == "cholshift") {
            return Err(invalid_call());
        }
        let mut order = shift_permutation(cx.name, r.rows(), i, j.unwrap_or(r.rows()))?;
        order.truncate(r.rows() - usize::from(j.is_none()));
        updated_cholesky(cx, &gram(cx.name, &r)?.select_rows(&order).select_columns(&order), &r)
    }

    /// `[Q1, R1] = qrupdate (Q, R, u, v)`
    ///
    /// The QR factors of `Q * R + u * v'`.
    ///
    /// >> [Q, R] = qrupdate (1, 2, 3, 4); disp (Q * R)
    /// 14
    fn qrupdate(q: Numeric, r: Numeric, u: Numeric, v: Numeric) -> Result<Vec<Value>> {
        let columns = |x: &Value, rows: usize| match x.numel().checked_div(rows) {
            Some(count) if x.rows() == rows || count == 1 && x.numel() == rows => {
                Ok(Matrix::from_column_slice(rows, count, &x.to_complex()?))
            }
            _ => Err(err!("qrupdate: dimension mismatch")),
        };
        let u = columns(&u, q.rows())?;
        let v = columns(&v, r.cols())?;
        if u.ncols() != v.ncols() {
            bail!("qrupdate: dimension mismatch");
        }
        updated_qr("qrupdate", &q, &r, &|a| Ok(a + product(&u, Form::Plain, &v, Form::Adjoint)?))
    }

    /// `[Q1, R1] = qrinsert (Q, R, j, x)`, `[Q1, R1] = qrinsert (Q, R, j, x, "row")`
    ///
    /// The QR factors after `x` is inserted as column `j` of `Q * R`, or as row `j`.
    ///
    /// >> [Q, R] = qrinsert (1, 2, 1, 5); disp (Q * R)
    ///    5   2
    fn qrinsert(
        q: Numeric,
        r: Numeric,
        j: usize,
        x: Numeric,
        options: &[Value],
    ) -> Result<Vec<Value>> {
        updated_qr("qrinsert", &q, &r, &|a| {
            let a = oriented("qrinsert", a, options)?;
            if x.numel() != a.nrows() || !(1..=a.ncols() + 1).contains(&j) {
                bail!("qrinsert: dimension mismatch");
            }
            let mut wider = a.insert_column(j - 1, C64::ZERO);
            wider.column_mut(j - 1).copy_from_slice(&x.to_complex()?);
            oriented("qrinsert", wider, options)
        })
    }

    /// `[Q1, R1] = qrdelete (Q, R, j)`, `[Q1, R1] = qrdelete (Q, R, j, "row")`
    ///
    /// The QR factors after the columns `j` of `Q * R` are deleted, or the rows `j`.
    ///
    /// >> [Q, R] = qrdelete (1, [2 5], 1); disp (Q * R)
    /// 5
    fn qrdelete(q: Numeric, r: Numeric, j: Numeric, options: &[Value]) -> Result<Vec<Value>> {
        updated_qr("qrdelete", &q, &r, &|a| {
            let a = oriented("qrdelete", a, options)?;
            let deleted = positions(a.ncols(), &j)?;
            let kept: Vec<usize> = (0..a.ncols()).filter(|at| !deleted.contains(at)).collect();
            oriented("qrdelete", a.select_columns(&kept), options)
        })
    }

    /// `[Q1, R1] = qrshift (Q, R, i, j)`
    ///
    /// The QR factors after column `i` of `Q * R` moves to place `j`.
    ///
    /// >> [Q, R] = qrshift (1, [2 5], 1, 2); disp (Q * R)
    ///    5   2
    fn qrshift(q: Numeric, r: Numeric, i: usize, j: usize) -> Result<Vec<Value>> {
        updated_qr("qrshift", &q, &r, &|a| {
            Ok(a.select_columns(&shift_permutation("qrshift", a.ncols(), i, j)?))
        })
    }
);
