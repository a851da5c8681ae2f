//! Rational approximation by continued fractions, for `format rat` and `rats`.

/// The closest convergent of `x` that takes fewer than `length` characters, not counting the sign.
/// An integer may take any length. Returns `None` if `x` is nonzero and only 0 would fit.
pub fn fraction(x: f64, length: usize, single: bool) -> Option<String> {
    if !x.is_finite() {
        return Some(format!("{}/0", if x.is_nan() { 0.0 } else { x.signum() }));
    }
    let largest = f64::from(i32::MAX);
    let stored = |x: f64| if single { f64::from(x as f32) } else { x };
    let mut previous = (1.0, 0.0);
    let mut current = (x.round(), 1.0);
    let mut text = format!("{:.0}", x.round() + 0.0);
    let mut remainder = x - x.round();
    while x.abs() < largest && (1.0 / remainder).abs() <= largest {
        let reciprocal = stored(1.0 / remainder);
        let term = reciprocal.round();
        remainder = reciprocal - term;
        let next = |last: f64, before: f64| stored(stored(term * last) + before);
        (previous, current) = (current, (next(current.0, previous.0), next(current.1, previous.1)));
        let numerator = current.0.abs();
        let denominator = current.1.abs();
        let closer = format!("{numerator}/{denominator}");
        if closer.len() >= length || numerator.max(denominator) >= largest {
            break;
        }
        text = if x < 0.0 { format!("-{closer}") } else { closer };
    }
    (x == 0.0 || text != "0").then_some(text)
}
