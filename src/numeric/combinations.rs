//! Binomial coefficients.

/// The exact binomial coefficient, or `None` if `k > n` or the computation overflows.
pub fn exact_binomial(n: u128, k: u128) -> Option<u128> {
    (1..=k.min(n.checked_sub(k)?))
        .try_fold(1u128, |count, step| Some(count.checked_mul(n - step + 1)? / step))
}

/// The coefficient of `x^k` in `(1 + x)^n`, for a whole `k`.
pub fn binomial(n: f64, k: f64) -> f64 {
    let is_whole = n.fract() == 0.0;
    match () {
        _ if k < 0.0 || (is_whole && (0.0..k).contains(&n)) => 0.0,
        _ if is_whole && n < 0.0 => {
            binomial(k - n - 1.0, k) * if k % 2.0 == 0.0 { 1.0 } else { -1.0 }
        }
        _ if is_whole && n < 1e18 => exact_binomial(n as u128, k as u128)
            .map_or_else(|| xsf::binom(n, k), |count| count as f64),
        _ => xsf::binom(n, k),
    }
}
