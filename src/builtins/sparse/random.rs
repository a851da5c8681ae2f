//! Random sparse matrices.

use crate::builtins::stats::random::stream;
use crate::limits::check_interrupt;
use crate::numeric::sparse::{Csc, product};
use crate::runtime::prelude::*;

/// Draws from the stream of `rand` or `randn`, so that seeding those repeats the matrix.
fn draws(cx: &mut Context, count: usize) -> Result<Real> {
    let source = if cx.name == "sprand" { "rand" } else { "randn" };
    let values = cx.call_named(source, &[count.into(), 1.0.into()])?.to_real()?;
    if values.len() == count { Ok(values) } else { Err(invalid_call()) }
}

fn length(cx: &Context, x: &Value, name: &str) -> Result<usize> {
    match x.to_f64()? {
        n if x.is_scalar() && n >= 0.0 && n.fract() == 0.0 => Ok(n as usize),
        _ => bail!("{}: {name} must be a non-negative integer", cx.name),
    }
}

/// The number of nonzeros for the given density, and the total number of elements.
fn counts(cx: &Context, rows: usize, cols: usize, density: &Value) -> Result<(usize, usize)> {
    let density = density.to_f64()?;
    let places = rows.checked_mul(cols).ok_or_else(Error::out_of_memory)?;
    if !(0.0..=1.0).contains(&density) {
        bail!("{}: density D must be between 0 and 1", cx.name);
    }
    Ok((((density * places as f64).round() as usize).min(places), places))
}

/// Applies random Givens rotations to a diagonal matrix until it has `count` nonzeros. The
/// rotations preserve its singular values.
fn with_singular_values(
    cx: &mut Context,
    rows: usize,
    cols: usize,
    count: usize,
    given: &[f64],
) -> Result<Value> {
    let rank = rows.min(cols);
    if given.is_empty() || given.iter().any(|value| !(0.0..=1.0).contains(value)) {
        bail!("{}: RC must be between 0 and 1", cx.name);
    }
    let value = |k: usize| match given {
        [rcond] => rcond.powf(k as f64 / (rank.max(2) - 1) as f64),
        _ => given.get(k).copied().unwrap_or(0.0),
    };
    let mut a = Csc::diagonal(rows, cols, value)?;
    let generator = stream(cx, "rand");
    let mut is_transposed = false;
    // Each round rotates only a few pairs, so that the fill-in does not overshoot the count by
    // much.
    for _ in 0..10_000 {
        check_interrupt()?;
        if a.nnz() >= count || a.nnz() == 0 {
            break;
        }
        let n = a.rows;
        let pairs = ((count - a.nnz()) as f64 / a.nnz() as f64 * n as f64 / 4.0).ceil() as usize;
        let mut rotations: Vec<(usize, usize, f64)> =
            crate::limits::try_collect((0..n).map(|k| (k, k, 1.0)))?;
        for pair in generator.distinct(n, 2 * pairs.min(n / 2))?.chunks(2) {
            let (sin, cos) = (std::f64::consts::TAU * generator.uniform()).sin_cos();
            (rotations[pair[0]].2, rotations[pair[1]].2) = (cos, cos);
            rotations.extend([(pair[0], pair[1], sin), (pair[1], pair[0], -sin)]);
        }
        a = product(&Csc::from_triplets(n, n, rotations.iter().copied(), |_, last| last)?, &a)?
            .transposed()?;
        is_transposed = !is_transposed;
    }
    Ok(if is_transposed { a.transposed()? } else { a }.into())
}

/// A symmetric matrix with random entries at these places of its lower triangle.
fn symmetric(cx: &mut Context, n: usize, places: &[(usize, usize)]) -> Result<Value> {
    let values = draws(cx, places.len())?;
    let triplets = places
        .iter()
        .zip(values.iter())
        .flat_map(|(&(row, col), &x)| [(row, col, x), (col, row, x)]);
    Ok(Csc::from_triplets(n, n, triplets, |_, last| last)?.into())
}

builtins!(
    /// `S = sprand (m, n, density)`, `S = sprand (m, n, density, rc)`, `S = sprand (A)`,
    /// `S = sprandn (...)`
    ///
    /// A sparse matrix with that share of its elements drawn from `rand`, or from `randn`; or one
    /// with the pattern of `A`. `rc` is its reciprocal condition number, or a vector of its
    /// singular values.
    ///
    /// >> disp (nnz (sprand (10, 10, 0.2)))
    /// 20
    #[names("sprand", "sprandn")]
    fn sprand(cx: &mut Context, first: Numeric, rest: &[Value]) -> Result<Value> {
        let (cols, density, rcond) = match rest {
            [] => {
                let pattern = first.to_sparse::<bool>()?.pattern;
                return Ok(
                    Csc { values: draws(cx, pattern.nnz())?.to_vec().into(), pattern }.into()
                );
            }
            [cols, density, rcond @ ..] if rcond.len() <= 1 => (cols, density, rcond.first()),
            _ => return Err(invalid_call()),
        };
        let rows = length(cx, &first, "M")?;
        let cols = length(cx, cols, "N")?;
        let (count, size) = counts(cx, rows, cols, density)?;
        if let Some(rcond) = rcond {
            return with_singular_values(cx, rows, cols, count, &rcond.to_real()?);
        }
        let places = stream(cx, "rand").distinct(size, count)?;
        let values = draws(cx, count)?;
        let triplets = places.iter().zip(values.iter()).map(|(at, &x)| (at % rows, at / rows, x));
        Ok(Csc::from_triplets(rows, cols, triplets, |_, last| last)?.into())
    }

    /// `S = sprandsym (n, density)`, `S = sprandsym (A)`
    ///
    /// A symmetric sparse matrix with that share of its elements drawn from `randn`, or one with
    /// the pattern of the lower triangle of `A`.
    ///
    /// >> disp (issymmetric (sprandsym (10, 0.3)))
    /// 1
    fn sprandsym(cx: &mut Context, first: Numeric, density: Option<&Value>) -> Result<Value> {
        let Some(density) = density else {
            if !first.shape().is_square() {
                bail!("sprandsym: S must be a square matrix");
            }
            let places: Vec<_> =
                first.to_sparse::<bool>()?.positions().filter(|(row, col)| row >= col).collect();
            return symmetric(cx, first.rows(), &places);
        };
        let n = length(cx, &first, "N")?;
        let (count, size) = counts(cx, n, n, density)?;
        // The diagonal gets its proportional share of the nonzeros, plus any that do not fit in
        // symmetric pairs.
        let pairs = ((count - count / n.max(1)) / 2).min((size - n) / 2);
        let pairs = pairs.max(count.saturating_sub(n).div_ceil(2));
        let generator = stream(cx, "rand");
        let mut places: Vec<_> =
            generator.distinct(n, count - 2 * pairs)?.into_iter().map(|k| (k, k)).collect();
        // Pair `k` joins row `k % n` with the row `k / n + 1` after it, modulo `n`.
        places.extend(
            generator
                .distinct((size - n) / 2, pairs)?
                .into_iter()
                .map(|k| (k % n, (k % n + k / n + 1) % n)),
        );
        symmetric(cx, n, &places)
    }
);
