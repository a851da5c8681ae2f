//! Rational approximation by continued fractions.

use crate::runtime::prelude::*;

/// Each term of the continued fraction by nearest integers, with the numerator and denominator so
/// far.
fn convergents(x: f64) -> impl Iterator<Item = (f64, f64, f64)> {
    let mut rest = x;
    let mut older = (0.0, 1.0);
    let mut newer = (1.0, 0.0);
    let next = move || {
        let term = rest.round();
        (older, newer) = (newer, (term * newer.0 + older.0, term * newer.1 + older.1));
        rest = 1.0 / (rest - term);
        term.is_finite().then(|| (term, newer.0 * f64::signum(newer.1) + 0.0, f64::abs(newer.1)))
    };
    std::iter::from_fn(next).take(40)
}

/// The convergents up to the first that is within `tolerance`.
fn convergents_until(x: f64, tolerance: f64) -> Vec<(f64, f64, f64)> {
    let mut all: Vec<_> = convergents(x).collect();
    let first = all.iter().position(|&(_, numerator, denominator)| {
        (x - numerator / denominator).abs() < tolerance || x == numerator / denominator
    });
    all.truncate(first.map_or(all.len(), |at| at + 1));
    all
}

fn fraction(x: f64, tolerance: f64) -> (f64, f64) {
    convergents_until(x, tolerance)
        .last()
        .map_or((x.signum(), f64::from(x.is_nan())), |last| (last.1, last.2))
}

fn continued(x: f64, tolerance: f64) -> String {
    let terms = convergents_until(x, tolerance);
    let Some(((first, ..), rest)) = terms.split_first() else {
        return x.to_string().replace("inf", "Inf").replace("NaN", "NaN ");
    };
    if rest.is_empty() {
        return if x == 0.0 { "0".into() } else { format!("{first} ") };
    }
    let tail = rest.iter().rev().fold(String::new(), |tail, (term, ..)| match () {
        _ if tail.is_empty() && *term > 0.0 => format!(" + 1/{term}"),
        _ => format!(" + 1/({term}{tail})"),
    });
    format!("{first}{tail}")
}

builtins!(
    /// `s = rat (x)`, `[n, d] = rat (x)`, `[n, d] = rat (x, tol)`
    ///
    /// A fraction `n / d` within `tol` of `x`, by default `1e-6 * norm (x(:), 1)`; or its continued
    /// fraction as text.
    ///
    /// >> [n, d] = rat (pi); disp ([n d])
    ///    355   113
    fn rat(cx: &mut Context, x: Numeric, tol: Option<f64>) -> Result<Vec<Value>> {
        let numbers = x.to_complex()?;
        let tolerance = tol.unwrap_or(
            1e-6 * numbers.iter().filter(|z| z.is_finite()).map(|z| z.norm()).sum::<f64>(),
        );
        if cx.nargout < 2 {
            let text = |z: &C64| match x.is_complex() {
                true => format!(
                    "complex ({}, {})",
                    continued(z.re, tolerance),
                    continued(z.im, tolerance)
                ),
                false => continued(z.re, tolerance),
            };
            return Ok(vec![Value::text_rows(&numbers.map(text)?)?]);
        }
        let parts = numbers.map(|z| {
            let (a, b) = fraction(z.re, tolerance);
            let (c, d) = fraction(z.im, tolerance);
            let (b_part, d_part) = if z.im == 0.0 { (b, 1.0) } else { fraction(b / d, 0.0) };
            (C64::new(a * d_part, if z.im == 0.0 { 0.0 } else { c * b_part }), b * d_part)
        })?;
        Ok(vec![parts.map(|part| part.0)?.into(), parts.map(|part| part.1)?.into()])
    }
);
