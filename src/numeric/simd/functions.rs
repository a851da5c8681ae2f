//! Branch-free elementary functions, each accurate to one unit in the last place.
//!
//! Each uses an exact argument reduction and a Taylor series. Arguments outside its ordinary range,
//! such as NaN and infinity, go to the standard library.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_PI, FRAC_PI_2, LN_2, LOG2_E};

use pulp::Arch;

/// Adding this constant rounds to an integer, which is left in the low bits of the mantissa.
const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;
/// The rounding error of `LN_2`: the true value minus the constant.
const LN_2_REST: f64 = 2.319_046_813_846_299_6e-17;
/// The rounding error of `FRAC_PI_2`, as the sum of two doubles.
const FRAC_PI_2_REST: [f64; 2] = [6.123_233_995_736_766e-17, -1.497_384_904_859_169_8e-33];

/// `1 / n!`
const RECIPROCAL_FACTORIALS: [f64; 19] = {
    let mut table = [1.0; 19];
    let mut factorial = 1.0;
    let mut n = 1;
    while n < table.len() {
        factorial *= n as f64;
        table[n] = 1.0 / factorial;
        n += 1;
    }
    table
};

pub trait Function: Copy {
    fn is_ordinary(self, x: f64) -> bool;
    fn of_ordinary(self, x: f64) -> f64;
    fn of_any(self, x: f64) -> f64;
}

/// Applies `f` to each element in place.
pub fn apply(f: impl Function, elements: &mut [f64]) {
    // Without vector units a fused multiply-add is a slow call.
    if matches!(Arch::new(), Arch::Scalar) {
        return elements.iter_mut().for_each(|x| *x = f.of_any(*x));
    }
    super::run(
        #[inline(always)]
        || {
            for chunk in elements.chunks_mut(128) {
                if chunk.iter().fold(true, |all, &x| all & f.is_ordinary(x)) {
                    for x in chunk {
                        *x = f.of_ordinary(*x);
                    }
                } else {
                    for x in chunk {
                        *x = if f.is_ordinary(*x) { f.of_ordinary(*x) } else { f.of_any(*x) };
                    }
                }
            }
        },
    );
}

/// Evaluates by Horner's rule the polynomial whose coefficients, from the highest power down, are
/// `1 / n!` for each `n` in `orders`.
#[inline(always)]
fn series<const N: usize>(x: f64, orders: [usize; N]) -> f64 {
    let mut sum = RECIPROCAL_FACTORIALS[orders[0]];
    for order in &orders[1..] {
        sum = sum.mul_add(x, RECIPROCAL_FACTORIALS[*order]);
    }
    sum
}

/// Knuth's TwoSum: the rounded sum and its exact rounding error.
#[inline(always)]
fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let from_b = sum - a;
    (sum, (a - (sum - from_b)) + (b - from_b))
}

/// The argument reduction `x = k ln 2 + r`. Returns `2^k`, and `r` as a high and a low part.
#[inline(always)]
fn split_by_ln_2(x: f64) -> (f64, f64, f64) {
    let shifted = x.mul_add(LOG2_E, ROUNDER);
    let k = shifted - ROUNDER;
    (
        f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52),
        k.mul_add(-LN_2, x),
        k * -LN_2_REST,
    )
}

#[derive(Clone, Copy)]
pub struct Exp;

impl Function for Exp {
    #[inline(always)]
    fn is_ordinary(self, x: f64) -> bool {
        x.abs() <= 700.0
    }

    #[inline(always)]
    fn of_ordinary(self, x: f64) -> f64 {
        let (scale, high, low) = split_by_ln_2(x);
        let r = high + low;
        let beyond_linear =
            (r * r).mul_add(series(r, [13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2]), low);
        (1.0 + (high + beyond_linear)) * scale
    }

    fn of_any(self, x: f64) -> f64 {
        x.exp()
    }
}

#[derive(Clone, Copy)]
pub struct Log;

impl Function for Log {
    #[inline(always)]
    fn is_ordinary(self, x: f64) -> bool {
        (x >= f64::MIN_POSITIVE) & x.is_finite()
    }

    /// With `x = 2^k (1 + f)` and `s = f / (2 + f)`, the logarithm of `1 + f` is `2 atanh s`.
    #[inline(always)]
    fn of_ordinary(self, x: f64) -> f64 {
        const LN_2_SHORT: f64 = f64::from_bits(LN_2.to_bits() & !0xF_FFFF);
        const LN_2_TAIL: f64 = (LN_2 - LN_2_SHORT) + LN_2_REST;
        let bits = x.to_bits().wrapping_add(1f64.to_bits() - FRAC_1_SQRT_2.to_bits());
        let k = f64::from_bits(ROUNDER.to_bits() | bits >> 52) - (ROUNDER + 1023.0);
        let f = f64::from_bits((bits & ((1 << 52) - 1)) + FRAC_1_SQRT_2.to_bits()) - 1.0;
        let s = f / (2.0 + f);
        let half_square = 0.5 * f * f;
        let mut tail = 2.0 / 21.0;
        for odd in [19.0, 17.0, 15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0] {
            tail = f64::mul_add(tail, s * s, 2.0 / odd);
        }
        let small = s.mul_add(tail.mul_add(s * s, half_square), k * LN_2_TAIL);
        k.mul_add(LN_2_SHORT, f - (half_square - small))
    }

    fn of_any(self, x: f64) -> f64 {
        x.ln()
    }
}

#[derive(Clone, Copy)]
pub struct Tanh;

impl Function for Tanh {
    #[inline(always)]
    fn is_ordinary(self, x: f64) -> bool {
        !x.is_nan()
    }

    /// Computes `m / (m + 2)` for `m = exp(2x) - 1`, which is held in double-double precision.
    #[inline(always)]
    fn of_ordinary(self, x: f64) -> f64 {
        let (scale, r, r_low) = split_by_ln_2(2.0 * if x.abs() < 20.0 { x.abs() } else { 20.0 });
        let half_square = 0.5 * r * r;
        let cubic = r * r * r * series(r, [14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3]);
        let q = r + half_square;
        let q_low = (half_square - (q - r))
            + (0.5 * r).mul_add(r, -half_square)
            + r_low.mul_add(1.0 + q + cubic, cubic);
        let (rough, rough_low) = two_sum(scale - 1.0, scale * q);
        let (m, m_low) = two_sum(rough, scale.mul_add(q_low, rough_low));
        let (divisor, divisor_low) = two_sum(m, 2.0);
        let reciprocal = 1.0 / divisor;
        let quotient = m * reciprocal;
        let rest = quotient.mul_add(-(divisor_low + m_low), quotient.mul_add(-divisor, m) + m_low);
        rest.mul_add(reciprocal, quotient).copysign(x)
    }

    fn of_any(self, x: f64) -> f64 {
        x.tanh()
    }
}

/// The sine of `x` plus this many quarter turns.
#[derive(Clone, Copy)]
pub struct Sine<const QUARTERS: u64>;

pub const SIN: Sine<0> = Sine;
pub const COS: Sine<1> = Sine;

impl<const QUARTERS: u64> Function for Sine<QUARTERS> {
    #[inline(always)]
    fn is_ordinary(self, x: f64) -> bool {
        x.abs() <= 1e6
    }

    #[inline(always)]
    fn of_ordinary(self, x: f64) -> f64 {
        let shifted = x.mul_add(FRAC_2_PI, ROUNDER);
        let k = shifted - ROUNDER;
        let quadrant = shifted.to_bits().wrapping_add(QUARTERS);
        let second = k * FRAC_PI_2_REST[0];
        let (r, low) = two_sum(k.mul_add(-FRAC_PI_2, x), -second);
        let low = k.mul_add(-FRAC_PI_2_REST[1], low - k.mul_add(FRAC_PI_2_REST[0], -second));
        let square = r * r;
        let sine = r
            + (-square * r).mul_add(
                series(-square, [17, 15, 13, 11, 9, 7, 5, 3]),
                low.mul_add(-0.5 * square, low),
            );
        let near_one = square.mul_add(-0.5, 1.0);
        let lost = (-0.5 * r).mul_add(r, 1.0 - near_one);
        let cosine = near_one
            + (square * square)
                .mul_add(series(-square, [18, 16, 14, 12, 10, 8, 6, 4]), low.mul_add(-r, lost));
        let magnitude = if quadrant & 1 == 1 {
            cosine
        } else if x == 0.0 {
            x
        } else {
            sine
        };
        f64::from_bits(magnitude.to_bits() ^ (quadrant & 2) << 62)
    }

    fn of_any(self, x: f64) -> f64 {
        if QUARTERS == 0 { x.sin() } else { x.cos() }
    }
}

/// `x` to a power from 1 to [`WholePower::HIGHEST`].
#[derive(Clone, Copy)]
pub struct WholePower(pub u32);

impl WholePower {
    pub const HIGHEST: u32 = 15;
}

impl Function for WholePower {
    #[inline(always)]
    fn is_ordinary(self, x: f64) -> bool {
        (x.abs() >= 1e-18) & (x.abs() <= 1e18)
    }

    /// Binary exponentiation, compensated for the rounding error of each product.
    #[inline(always)]
    fn of_ordinary(self, x: f64) -> f64 {
        let mut high = 1f64;
        let mut low = 0f64;
        for bit in [8, 4, 2, 1] {
            let square = high * high;
            let factor = if self.0 & bit == 0 { 1.0 } else { x };
            let square_low = (2.0 * high).mul_add(low, high.mul_add(high, -square));
            high = square * factor;
            low = square_low.mul_add(factor, square.mul_add(factor, -high));
        }
        high + low
    }

    fn of_any(self, x: f64) -> f64 {
        x.powf(self.0.into())
    }
}
