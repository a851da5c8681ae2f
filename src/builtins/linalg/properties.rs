//! Tests of a matrix's structure.

use crate::builtins::support::{epsilon_of, with_field};
use crate::numeric::linalg;
use crate::runtime::prelude::*;

/// The lower and upper bandwidths, or `None` for a value that is not a numeric or logical matrix.
fn bandwidths(a: &Value) -> Result<Option<(usize, usize)>> {
    let widen = |(lower, upper): (usize, usize), (i, j): (usize, usize)| {
        (lower.max(i.saturating_sub(j)), upper.max(j.saturating_sub(i)))
    };
    Ok(match a {
        Value::Diagonal(_) => Some((0, 0)),
        Value::Sparse(sparse) => Some(sparse.entries()?.pattern.bandwidths()),
        _ if a.is_char() || !a.is_arithmetic() || !a.shape().is_matrix() => None,
        _ => {
            let mask = a.to_array::<bool>()?;
            Some(
                (0..mask.len())
                    .filter(|&at| mask[at])
                    .map(|at| (at % mask.rows(), at / mask.rows()))
                    .fold((0, 0), widen),
            )
        }
    })
}

builtins!(
    /// `F = full (A)`
    ///
    /// The same matrix with every element stored: not sparse, diagonal or a permutation.
    ///
    /// >> disp (full (eye (2)))
    ///    1   0
    ///    0   1
    fn full(a: &Value) -> Result<Value> {
        if a.is_complex() { a.dense() } else { a.dense().map(Value::narrowed) }
    }

    /// `tf = isdiag (A)`, `tf = istril (A)`, `tf = istriu (A)`
    ///
    /// Whether a matrix is diagonal, lower triangular, or upper triangular.
    ///
    /// >> disp (istriu ([1 2; 0 3]))
    /// 1
    #[names("isdiag", "istril", "istriu")]
    fn isdiag(cx: &mut Context, a: &Value) -> Result<bool> {
        Ok(bandwidths(a)?.is_some_and(|(lower, upper)| {
            (lower == 0 || cx.name == "istril") && (upper == 0 || cx.name == "istriu")
        }))
    }

    /// `tf = isbanded (A, lower, upper)`
    ///
    /// Whether a matrix is zero beyond `lower` diagonals below the main one and `upper` above it.
    ///
    /// >> disp (isbanded ([1 2 0; 3 4 5], 1, 1))
    /// 1
    fn isbanded(a: &Value, lower: usize, upper: usize) -> Result<bool> {
        Ok(bandwidths(a)?.is_some_and(|bandwidths| bandwidths.0 <= lower && bandwidths.1 <= upper))
    }

    /// `[lower, upper] = bandwidth (A)`, `n = bandwidth (A, "lower")`, `n = bandwidth (A, "upper")`
    ///
    /// How many diagonals below and above the main one hold elements that are not zero.
    ///
    /// >> disp (bandwidth ([1 2 3; 0 4 5], "upper"))
    /// 2
    fn bandwidth(a: &Value, options: &[Value]) -> Result<(usize, usize)> {
        let Some((lower, upper)) = bandwidths(a)? else {
            bail!("bandwidth: A must be a 2-D numeric or logical matrix")
        };
        Ok((
            if Flags::parse("bandwidth", options, &["lower", "upper"])?.has("upper") {
                upper
            } else {
                lower
            },
            upper,
        ))
    }

    /// `tf = issymmetric (A)`, `tf = ishermitian (A)`, `tf = issymmetric (A, tol)`,
    /// `tf = issymmetric (A, "skew", tol)`
    ///
    /// Whether a matrix equals its transpose, or its conjugate transpose; with `"skew"`, minus
    /// that. `tol` is relative.
    ///
    /// >> disp (issymmetric ([1 2; 2 1]))
    /// 1
    #[names("issymmetric", "ishermitian")]
    fn issymmetric(cx: &mut Context, a: &Value, options: &[Value]) -> Result<bool> {
        let (flags, others) = Flags::split(cx.name, options, &["skew", "nonskew"])?;
        let tolerance = others.first().map_or(Ok(0.0), |tol| tol.to_f64())?;
        if !a.is_arithmetic() || !a.shape().is_square() || (a.is_char() && cx.name == "ishermitian")
        {
            return Ok(false);
        }
        Ok(with_field!([a], T => {
            let a = a.to_array::<T>()?;
            let transposed = match cx.name {
                "ishermitian" => a.matrix().adjoint(),
                _ => a.matrix().transpose(),
            };
            let mirror = if flags.has("skew") { -transposed } else { transposed };
            let allowed = tolerance * linalg::infinity_norm(a.matrix());
            *a.matrix() == mirror
                || (tolerance > 0.0 && linalg::infinity_norm(&(a.matrix() - mirror)) <= allowed)
        }))
    }

    /// `tf = isdefinite (A)`, `tf = isdefinite (A, tol)`
    ///
    /// Whether a matrix is Hermitian with every eigenvalue above `tol`, by default the size of
    /// rounding errors.
    ///
    /// >> disp (isdefinite ([2 1; 1 2]))
    /// 1
    fn isdefinite(a: &Value, tol: Option<f64>) -> Result<bool> {
        if !a.is_numeric() || !a.shape().is_square() {
            return Ok(false);
        }
        let mut matrix = a.to_complex()?.matrix().clone();
        let tolerance = tol.unwrap_or(100.0 * epsilon_of(a) * matrix.norm());
        let is_hermitian = linalg::infinity_norm(&(&matrix - matrix.adjoint())) <= tolerance;
        (0..a.rows()).for_each(|i| matrix[(i, i)] -= tolerance);
        Ok(is_hermitian && linalg::cholesky(&matrix).is_ok())
    }

    /// `type = matrix_type (A)`, `A = matrix_type (A, type, ...)`
    ///
    /// The structure that `\` would first assume: `"Diagonal"`, `"Upper"`, `"Lower"`,
    /// `"Positive Definite"`, `"Full"` or `"Rectangular"`. Given a `type` it returns `A`, since `\`
    /// finds the structure anew each time.
    ///
    /// >> disp (matrix_type ([1 2; 0 3]))
    /// Upper
    fn matrix_type(a: Numeric, rest: &[Value]) -> Result<Value> {
        let types = [
            "nocompute",
            "unknown",
            "full",
            "positive definite",
            "diagonal",
            "permuted diagonal",
            "upper",
            "lower",
            "banded",
            "banded positive definite",
            "singular",
        ];
        let word = rest.first().map(|word| choose_word("matrix_type", "TYPE", word, &types));
        if word.transpose()?.is_some_and(|word| word != "nocompute") {
            return Ok(a.clone());
        }
        let Some((lower, upper)) = bandwidths(&a)? else {
            bail!("matrix_type: A must be a 2-D numeric matrix")
        };
        if a.is_scalar()
            || ((lower, upper) == (0, 0) && (a.is_sparse() || matches!(*a, Value::Diagonal(_))))
        {
            return Ok("Diagonal".into());
        } else if !a.shape().is_square() {
            return Ok("Rectangular".into());
        }
        let a = a.to_complex()?;
        let diagonal = a.matrix().diagonal();
        let has_pivots = !diagonal.iter().any(|&z| z == C64::ZERO);
        let is_dominated =
            |i: usize, j: usize| a.at(i, j).norm_sqr() < diagonal[i].re * diagonal[j].re;
        let may_be_definite = linalg::is_hermitian(a.matrix())
            && (0..a.rows()).all(|j| diagonal[j].re > 0.0 && (0..j).all(|i| is_dominated(i, j)));
        Ok(match () {
            _ if has_pivots && lower == 0 => "Upper",
            _ if has_pivots && upper == 0 => "Lower",
            _ if may_be_definite => "Positive Definite",
            _ => "Full",
        }
        .into())
    }
);
