//! Formats finite numbers as decimal digits, rounded exactly as C's `printf` rounds them.
//!
//! Common magnitudes take a fast path in 128-bit integers, which is several times as fast as
//! `std::fmt`.

use std::io::Write;

/// No double has a digit other than zero beyond this many places.
const MAX_EXACT_DIGITS: usize = 1100;

/// The powers of ten whose product with a 53-bit mantissa fits in 128 bits.
const POWERS_OF_TEN: [u128; 23] = {
    let mut powers = [1; 23];
    let mut at = 1;
    while at < powers.len() {
        powers[at] = powers[at - 1] * 10;
        at += 1;
    }
    powers
};

/// Appends formatted text, which cannot fail for a vector.
pub fn append(out: &mut Vec<u8>, text: std::fmt::Arguments) {
    let _ = out.write_fmt(text);
}

/// Appends `n` with at least `least` digits.
pub fn unsigned(out: &mut Vec<u8>, mut n: u64, least: usize) {
    let mut digits = [0; 20];
    let mut first = digits.len();
    while n > 0 {
        first -= 1;
        digits[first] = b'0' + (n % 10) as u8;
        n /= 10;
    }
    out.resize(out.len() + least.saturating_sub(digits.len() - first), b'0');
    out.extend_from_slice(&digits[first..]);
}

/// `|x| * 10^places`, rounded half to even. Returns `None` outside the range of the fast path.
fn scaled(x: f64, places: usize) -> Option<u64> {
    let bits = x.abs().to_bits();
    if bits == 0 {
        return Some(0);
    }
    let mantissa = bits & ((1 << 52) - 1) | (1 << 52);
    let shift = 1075u64.checked_sub(bits >> 52).filter(|shift| (1..128).contains(shift))?;
    let product = u128::from(mantissa) * POWERS_OF_TEN.get(places)?;
    let whole = product >> shift;
    let rest = product & ((1 << shift) - 1);
    let half = 1 << (shift - 1);
    (whole + u128::from(rest > half || (rest == half && whole & 1 == 1))).try_into().ok()
}

fn sign(out: &mut Vec<u8>, x: f64) {
    if x.is_sign_negative() {
        out.push(b'-');
    }
}

/// Appends `n / 10^places`.
fn with_point(out: &mut Vec<u8>, n: u64, places: usize) {
    unsigned(out, n, places + 1);
    if places > 0 {
        out.insert(out.len() - places, b'.');
    }
}

/// As `%.{places}f`.
pub fn fixed(out: &mut Vec<u8>, x: f64, places: usize) {
    sign(out, x);
    if let Some(n) = scaled(x, places) {
        return with_point(out, n, places);
    }
    let exact = places.min(MAX_EXACT_DIGITS);
    append(out, format_args!("{:.exact$}", x.abs()));
    out.resize(out.len() + places - exact, b'0');
}

/// Appends the part of `%.{places}e` before the `e`, and gives the exponent.
fn mantissa(out: &mut Vec<u8>, x: f64, places: usize) -> i32 {
    sign(out, x);
    let exponent = if x == 0.0 { 0 } else { x.abs().log10().floor() as i32 };
    // The logarithm may be one too high just below a power of ten, so a mantissa of 1.000 is left
    // to `std::fmt`.
    if places < 19
        && let Ok(shift) = usize::try_from(places as i32 - exponent)
        && let Some(n) = scaled(x, shift)
        && (POWERS_OF_TEN[places] + 1..POWERS_OF_TEN[places + 1]).contains(&n.into())
    {
        with_point(out, n, places);
        return exponent;
    }
    let exact = places.min(MAX_EXACT_DIGITS);
    let text = format!("{:.exact$e}", x.abs());
    let (digits, exponent) = text.split_once('e').unwrap_or_default();
    out.extend_from_slice(digits.as_bytes());
    out.resize(out.len() + places - exact, b'0');
    exponent.parse().unwrap_or(0)
}

/// Appends `e+05`, with at least `least` digits.
pub fn exponent_suffix(out: &mut Vec<u8>, exponent: i32, least: usize) {
    out.extend_from_slice(if exponent < 0 { b"e-" } else { b"e+" });
    unsigned(out, exponent.unsigned_abs().into(), least);
}

/// As `%.{places}e`.
pub fn scientific(out: &mut Vec<u8>, x: f64, places: usize) {
    let exponent = mantissa(out, x, places);
    exponent_suffix(out, exponent, 2);
}

/// As `%.{precision}g`.
pub fn general(out: &mut Vec<u8>, x: f64, precision: usize) {
    if x.fract() == 0.0 && x.abs() < POWERS_OF_TEN[precision.min(15)] as f64 {
        sign(out, x);
        return unsigned(out, x.abs() as u64, 1);
    }
    let start = out.len();
    let exponent = general_digits(out, x, precision.min(MAX_EXACT_DIGITS));
    if out[start..].contains(&b'.') {
        while out.pop_if(|digit| *digit == b'0').is_some() {}
        out.pop_if(|point| *point == b'.');
    }
    if let Some(exponent) = exponent {
        exponent_suffix(out, exponent, 2);
    }
}

/// As `%#.{precision}g`, which keeps trailing zeros.
pub fn general_with_zeros(out: &mut Vec<u8>, x: f64, precision: usize) {
    if let Some(exponent) = general_digits(out, x, precision) {
        exponent_suffix(out, exponent, 2);
    }
}

/// Appends the digits of `%#g`, and gives the exponent if one is to follow.
fn general_digits(out: &mut Vec<u8>, x: f64, precision: usize) -> Option<i32> {
    let places = precision.saturating_sub(1);
    let start = out.len();
    let exponent = mantissa(out, x, places);
    if exponent < -4 || i64::from(exponent) > places as i64 {
        return Some(exponent);
    }
    if exponent != 0 {
        out.truncate(start);
        fixed(out, x, (places as i64 - i64::from(exponent)) as usize);
    }
    None
}

/// Right-aligns `out[start..]` in `width` columns.
pub fn pad_left(out: &mut Vec<u8>, start: usize, width: usize, fill: u8) {
    let end = out.len();
    let missing = width.saturating_sub(out.len() - start);
    if missing > 0 {
        out.resize(end + missing, fill);
        out.copy_within(start..end, start + missing);
        out[start..start + missing].fill(fill);
    }
}

/// `NaN`, `NA`, `Inf` or `-Inf`, for a number that is not finite.
pub fn non_finite_name(x: f64) -> &'static [u8] {
    match x {
        _ if crate::value::is_na(x) => b"NA",
        _ if x.is_nan() => b"NaN",
        _ if x > 0.0 => b"Inf",
        _ => b"-Inf",
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn text(write: fn(&mut Vec<u8>, f64, usize), x: f64, places: usize) -> String {
        let mut out = Vec::new();
        write(&mut out, x, places);
        String::from_utf8(out).unwrap()
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_fast_path_rounds_as_std_does(
            n in -99_999i32..99_999,
            scale in -12i32..12,
            places in 0usize..20,
        ) {
            let power = 10f64.powi(scale);
            for x in [f64::from(n) * power, f64::from(n) / 64.0, power.next_down()] {
                prop_assert_eq!(text(fixed, x, places), format!("{x:.places$}"));
                let expected = format!("{x:.places$e}");
                let (digits, exponent) = expected.split_once('e').unwrap();
                let expected = format!("{digits}e{:+03}", exponent.parse::<i32>().unwrap());
                prop_assert_eq!(text(scientific, x, places), expected);
                prop_assert_eq!(text(general, x, 17).parse::<f64>().unwrap(), x);
            }
        }
    }
}
