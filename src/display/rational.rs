//! Numbers as fractions that fit a width.

/// The closest convergent of `x` that takes fewer than `length` characters, its sign aside.
/// A whole number may take any length. `None` where only 0 would fit a number that is not.
pub fn fraction(x: f64, length: usize) -> Option<String> {
    if !x.is_finite() {
        return Some(format!("{}/0", if x.is_nan() { 0.0 } else { x.signum() }));
    }
    let largest = f64::from(i32::MAX);
    let (mut previous, mut current) = ((1.0, 0.0), (x.round(), 1.0));
    let mut text = format!("{}", x.round() + 0.0);
    let mut remainder = x - x.round();
    while x.abs() < largest && (1.0 / remainder).abs() <= largest {
        let term = (1.0 / remainder).round();
        remainder = 1.0 / remainder - term;
        (previous, current) = (current, (term * current.0 + previous.0, term * current.1 + previous.1));
        let (numerator, denominator) = (current.0.abs(), current.1.abs());
        let closer = format!("{numerator}/{denominator}");
        if closer.len() >= length || numerator.max(denominator) >= largest {
            break;
        }
        text = if x < 0.0 { format!("-{closer}") } else { closer };
    }
    (x == 0.0 || text != "0").then_some(text)
}
