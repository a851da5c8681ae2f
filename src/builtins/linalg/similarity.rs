//! Similarity transformations: balancing, and the Hessenberg, Schur and QZ decompositions.

use super::square_of;
use crate::builtins::support::{
    Number, all_rounded_like, line, rounded_like, subscripts, with_field,
};
use crate::numeric::linalg::{self, Pencil, Similar};
use crate::runtime::prelude::*;

fn outputs<T: Number>(parts: Similar<T>, nargout: usize, like: &Value) -> Result<Vec<Value>> {
    let Similar { basis, form } = parts;
    all_rounded_like(
        if nargout < 2 { vec![form.into()] } else { vec![basis.into(), form.into()] },
        &[like],
    )
}

fn given_form<T: Number>(name: &str, u: &Value, s: &Value) -> Result<Similar<T>> {
    if u.shape() != s.shape() {
        bail!("{name}: U and S must be square and of equal sizes");
    }
    Ok(Similar {
        basis: square_of::<T>(name, u)?.matrix().clone(),
        form: square_of::<T>(name, s)?.matrix().clone(),
    })
}

/// Reorders a Schur form so that the stable eigenvalues come first: those in the left half-plane
/// for `"a"`, and those inside the unit circle for `"d"`.
fn ordered<T: Number>(mut parts: Similar<T>, flags: &Flags) -> Result<Similar<T>> {
    let is_stable = |z: &C64| (flags.has("a") && z.re < 0.0) || (flags.has("d") && z.norm() < 1.0);
    let selected: Vec<bool> = parts.eigenvalues().iter().map(is_stable).collect();
    linalg::reorder_schur(&mut parts, &selected)?;
    Ok(parts)
}

fn pair_of<T: Number>(name: &str, a: &Value, b: &Value) -> Result<[Rc<Array<T>>; 2]> {
    if a.shape() != b.shape() {
        bail!("{name}: A and B must be square and of equal sizes");
    }
    Ok([square_of(name, a)?, square_of(name, b)?])
}

fn pencil_outputs<T: Number>(Pencil { a, b, q, z }: Pencil<T>) -> Vec<Value> {
    vec![a.into(), b.into(), q.adjoint().into(), z.into()]
}

builtins!(
    /// `H = hess (A)`, `[P, H] = hess (A)`
    ///
    /// The Hessenberg form, zero below its first subdiagonal, with `A = P * H * P'`.
    ///
    /// >> H = hess (magic (3)); disp (H(3, 1))
    /// 0
    fn hess(cx: &mut Context, a: Numeric) -> Result<Vec<Value>> {
        with_field!([a], T => {
            outputs(linalg::hessenberg(square_of::<T>("hess", &a)?.matrix())?, cx.nargout, &a)
        })
    }

    /// `S = schur (A)`, `[U, S] = schur (A)`, `[U, S] = schur (A, option)`
    ///
    /// The Schur form, with `A = U * S * U'`. For a real `A` it has 2-by-2 blocks, unless
    /// `"complex"` is given. `"a"` puts first the eigenvalues with negative real part, and `"d"`
    /// those inside the unit circle.
    ///
    /// >> disp (diag (schur ([2 1; 1 2]))')
    ///    3   1
    fn schur(cx: &mut Context, a: Numeric, options: &[Value]) -> Result<Vec<Value>> {
        let flags = Flags::parse("schur", options, &["real", "complex", "cplx", "a", "d", "u"])?;
        if a.is_complex() || flags.has("complex") || flags.has("cplx") {
            return outputs(
                ordered(linalg::complex_schur(square_of("schur", &a)?.matrix())?, &flags)?,
                cx.nargout,
                &a,
            );
        }
        outputs(
            ordered(linalg::real_schur(square_of("schur", &a)?.matrix())?, &flags)?,
            cx.nargout,
            &a,
        )
    }

    /// `[U, T] = rsf2csf (UR, TR)`
    ///
    /// Turns a real Schur form into a triangular, complex one.
    ///
    /// >> [U, T] = rsf2csf (eye (2), [0 1; -1 0]); disp (imag (diag (T))')
    ///    1  -1
    fn rsf2csf(u: Numeric, t: Numeric) -> Result<Vec<Value>> {
        if u.is_complex() || t.is_complex() {
            bail!("rsf2csf: UR and TR must be real matrices");
        }
        outputs(linalg::triangularize(&given_form("rsf2csf", &u, &t)?), 2, &t)
    }

    /// `[UR, SR] = ordschur (U, S, select)`
    ///
    /// Reorders a Schur form so that the selected eigenvalues come first.
    ///
    /// >> [U, S] = ordschur (eye (2), [1 0; 0 2], [0 1]); disp (diag (S)')
    ///    2   1
    fn ordschur(u: Numeric, s: Numeric, select: Numeric) -> Result<Vec<Value>> {
        if select.numel() != s.rows() {
            bail!("ordschur: SELECT must have same length as the sides of U and S");
        }
        with_field!([u, s], T => {
            let mut parts = given_form::<T>("ordschur", &u, &s)?;
            linalg::reorder_schur(&mut parts, &select.to_logical()?)?;
            outputs(parts, 2, &s)
        })
    }

    /// `lambda = ordeig (S)`
    ///
    /// The eigenvalues of a Schur form, in their order along its diagonal.
    ///
    /// >> disp (ordeig ([3 1; 0 2])')
    ///    3   2
    fn ordeig(s: Numeric) -> Result<Value> {
        let parts = given_form::<C64>("ordeig", &s, &s)?;
        let below = if s.is_complex() { 1 } else { 2 };
        if (0..s.cols()).any(|j| (j + below..s.rows()).any(|i| parts.form[(i, j)] != C64::ZERO)) {
            bail!("ordeig: A must be a Schur form");
        }
        rounded_like(Array::column(parts.eigenvalues()).into(), &[&s])
    }

    /// `B = balance (A)`, `[D, B] = balance (A)`, `[s, p, B] = balance (A)`,
    /// `... = balance (A, option)`
    ///
    /// Permutes and scales to `B = D \ A * D`, whose rows and columns have like norms. `"noperm"`
    /// and `"noscal"` each leave out a step.
    ///
    /// >> disp (balance ([1 4; 0.25 1]))
    ///    1.0000   2.0000
    ///    0.5000   1.0000
    fn balance(cx: &mut Context, a: Numeric, options: &[Value]) -> Result<Vec<Value>> {
        let flags = Flags::parse("balance", options, &["noperm", "noscal", "s", "p"])?;
        let permute = !flags.has("noperm") && !flags.has("s");
        let rescale = !flags.has("noscal") && !flags.has("p");
        let balanced = linalg::balance(square_of::<C64>("balance", &a)?.matrix(), permute, rescale);
        let order = a.rows();
        let leading = match cx.nargout {
            0 | 1 => Vec::new(),
            2 => vec![balanced.restore(&linalg::identity::<f64>(order, order)?).into()],
            _ => vec![
                Array::column(balanced.scale).into(),
                subscripts(&balanced.order, line(order, false))?,
            ],
        };
        all_rounded_like([leading, vec![balanced.matrix.into()]].concat(), &[&a])
    }

    /// `[AA, BB, Q, Z, V, W] = qz (A, B)`, `[AA, BB, Q, Z] = qz (A, B, "real")`
    ///
    /// The generalised Schur form: `AA = Q * A * Z` and `BB = Q * B * Z` are triangular, and the
    /// ratios of their diagonals are the eigenvalues, with right and left vectors `V` and `W`. With
    /// `"real"`, real matrices stay real and `AA` has 2-by-2 blocks.
    ///
    /// >> [AA, BB] = qz ([2 1; 0 6], [1 0; 0 2]); disp ((diag (AA) ./ diag (BB))')
    ///    2   3
    fn qz(cx: &mut Context, a: Numeric, b: Numeric, options: &[Value]) -> Result<Vec<Value>> {
        let is_real = Flags::parse("qz", options, &["real", "complex"])?.has("real");
        let outputs = if is_real && !a.is_complex() && !b.is_complex() {
            let [a, b] = pair_of("qz", &a, &b)?;
            let pencil = linalg::qz::<f64>(a.matrix(), b.matrix())?;
            let mut vectors = Vec::new();
            if cx.nargout > 4 {
                let inner = linalg::qz::<C64>(
                    &linalg::to_complex(&pencil.a),
                    &linalg::to_complex(&pencil.b),
                )?;
                let [right, left] = inner.eigenvectors()?;
                vectors = vec![
                    (linalg::to_complex(&pencil.z) * right).into(),
                    (linalg::to_complex(&pencil.q) * left).into(),
                ];
            }
            [pencil_outputs(pencil), vectors].concat()
        } else {
            let [a, b] = pair_of("qz", &a, &b)?;
            let pencil = linalg::qz::<C64>(a.matrix(), b.matrix())?;
            let vectors = (cx.nargout > 4).then(|| pencil.eigenvectors()).transpose()?;
            pencil_outputs(pencil)
                .into_iter()
                .chain(vectors.into_iter().flatten().map(Value::from))
                .collect()
        };
        all_rounded_like(outputs, &[&a, &b])
    }

    /// `[AA, BB, Q, Z] = qzhess (A, B)`
    ///
    /// The first step of `qz`: `AA = Q * A * Z` is a Hessenberg matrix, and `BB = Q * B * Z` is
    /// triangular.
    ///
    /// >> [AA, BB] = qzhess (magic (3), pascal (3)); disp ([AA(3, 1) BB(2, 1)])
    ///    0   0
    fn qzhess(a: Numeric, b: Numeric) -> Result<Vec<Value>> {
        let outputs = with_field!([a, b], T => {
            let [a, b] = pair_of::<T>("qzhess", &a, &b)?;
            pencil_outputs(linalg::hessenberg_pencil(a.matrix(), b.matrix())?)
        });
        all_rounded_like(outputs, &[&a, &b])
    }
);
