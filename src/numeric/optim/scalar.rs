//! Brent's methods for a root and for a minimum of a function of one variable.

use super::{Exit, Monitor, Outcome, Settings, nan_to_infinity};
use crate::error::Result;
use crate::numeric::Vector;

type Function<'a> = &'a mut dyn FnMut(f64) -> Result<f64>;

/// Two points, each with the function's value there.
#[derive(Clone, Copy)]
pub struct Bracket {
    pub ends: [(f64, f64); 2],
    pub evaluations: usize,
}

impl Bracket {
    pub fn has_sign_change(&self) -> bool {
        let [(_, a), (_, b)] = self.ends;
        (a <= 0.0 && b >= 0.0) || (a >= 0.0 && b <= 0.0)
    }
}

/// Searches outwards on both sides of `start` for a change of sign.
pub fn find_bracket(f: Function, start: f64) -> Result<Bracket> {
    const COARSE: [f64; 14] =
        [-0.01, 0.025, -0.05, 0.1, -0.25, 0.5, -1.0, 2.5, -5.0, 10.0, -50.0, 100.0, -500.0, 1e3];
    let origin = (start, f(start)?);
    let mut bracket = Bracket { ends: [origin; 2], evaluations: 1 };
    let size = if start.abs() < 0.001 { 0.1f64.copysign(start) } else { start };
    let fine = (0..160)
        .map(|k| 0.02 * (f64::from(k / 2) / 2.0).exp2() * if k % 2 == 0 { -1.0 } else { 1.0 });
    // A tiny start is first searched on its own scale. A huge one, such as a date number, is first
    // searched close by.
    let own_scale = COARSE.into_iter().filter(|_| start != 0.0 && start.abs() < 1e-5);
    let nearby = (0..26)
        .filter(|_| start.abs() > 1e3)
        .map(|k| 1e-10 * 4f64.powi(k / 2) * if k % 2 == 0 { -1.0 } else { 1.0 });
    let near = own_scale.chain(nearby).map(|offset| start + start * offset);
    for x in near.chain(COARSE.into_iter().chain(fine).map(|offset| size + size * offset)) {
        if bracket.has_sign_change() {
            break;
        }
        bracket = Bracket { ends: [origin, (x, f(x)?)], evaluations: bracket.evaluations + 1 };
    }
    Ok(bracket)
}

/// Finds a root in `bracket` by Brent's method, and also returns the final bracket. With
/// `keeps_digits`, `tol_x` shrinks for a root so small that it would otherwise count as zero.
pub fn find_root(
    f: Function,
    bracket: Bracket,
    settings: &Settings,
    keeps_digits: bool,
    monitor: Monitor,
) -> Result<(Outcome, Bracket)> {
    let [mut other, mut best] = bracket.ends;
    let first_slope = ((best.1 - other.1) / (best.0 - other.0)).abs();
    let mut previous = other;
    let mut steps = [best.0 - other.0; 2];
    let mut outcome = Outcome::start(Vector::zeros(1), 0.0, bracket.evaluations);
    let mut procedure = "initial";
    loop {
        if other.1.abs() < best.1.abs() {
            (previous, best, other) = (best, other, best);
        }
        let most = if keeps_digits { (1e-8 * best.0.abs()).max(1e-40) } else { f64::INFINITY };
        let tolerance = f64::EPSILON * best.0.abs() + settings.tol_x.min(most) / 2.0;
        let half = (other.0 - best.0) / 2.0;
        (outcome.x[0], outcome.value) = best;
        if best.1 == 0.0 {
            (outcome.exit, other) = (Exit::Converged, best);
        } else if best.1.is_nan() || !half.is_finite() {
            outcome.exit = Exit::Singular;
        } else if half.abs() <= tolerance.max(f64::MIN_POSITIVE) {
            let slope = ((other.1 - best.1) / (2.0 * half)).abs();
            let is_jump =
                slope > 1e6 * first_slope && best.1.abs() > 1e-4 * bracket.ends[0].1.abs().min(1.0);
            outcome.exit = if is_jump { Exit::Singular } else { Exit::Converged };
        }
        if outcome.must_stop(settings, monitor, procedure, f64::NAN)? {
            let ends = if best.0 <= other.0 { [best, other] } else { [other, best] };
            return Ok((outcome, Bracket { ends, ..bracket }));
        }
        let step = interpolated_step(previous, best, other);
        let accepts_interpolation = steps[0].abs() >= tolerance
            && previous.1.abs() > best.1.abs()
            && (0.0..1.5).contains(&(step / half))
            && step.abs() < steps[0].abs() / 2.0;
        (steps, procedure) = if accepts_interpolation {
            ([steps[1], step], "interpolation")
        } else {
            ([half; 2], "bisection")
        };
        let x = best.0 + steps[1].abs().max(tolerance).copysign(half);
        (previous, best) = (best, (x, f(x)?));
        if (best.1 > 0.0) == (other.1 > 0.0) {
            (other, steps) = (previous, [best.0 - previous.0; 2]);
        }
        outcome.iterations += 1;
        outcome.evaluations += 1;
    }
}

/// The step from `b` by inverse quadratic interpolation, or by the secant method if only two points
/// are distinct.
fn interpolated_step((a, fa): (f64, f64), (b, fb): (f64, f64), (c, fc): (f64, f64)) -> f64 {
    let s = fb / fa;
    if a == c {
        return (c - b) * s / (s - 1.0);
    }
    let q = fa / fc;
    let r = fb / fc;
    -s * ((c - b) * q * (q - r) - (b - a) * (r - 1.0)) / ((q - 1.0) * (r - 1.0) * (s - 1.0))
}

/// Minimises within `[low, high]` by Brent's method, which combines golden-section search with
/// parabolic interpolation. Also returns the final interval.
pub fn minimize_bounded(
    f: Function,
    [mut low, mut high]: [f64; 2],
    settings: &Settings,
    monitor: Monitor,
) -> Result<(Outcome, [f64; 2])> {
    let golden = 0.5 * (3.0 - 5f64.sqrt());
    // For an interval far from zero, such as one of Unix times, the relative tolerance applies to
    // the width instead of to `x`.
    let reach = 100.0 * (high - low);
    let first = low + golden * (high - low);
    // The three best points so far, in order.
    let mut points = [(first, nan_to_infinity(f(first)?)); 3];
    let mut outcome = Outcome::start(Vector::zeros(1), 0.0, 1);
    let mut step = 0.0f64;
    let mut earlier_step = 0.0f64;
    let mut procedure = "initial";
    loop {
        let [(x, fx), (w, fw), (v, fv)] = points;
        let middle = (low + high) / 2.0;
        let tolerance = (f64::EPSILON.sqrt() * x.abs().min(reach))
            .max(2.0 * f64::EPSILON * x.abs())
            + settings.tol_x / 3.0;
        (outcome.x[0], outcome.value) = (x, fx);
        if (x - middle).abs() <= 2.0 * tolerance - (high - low) / 2.0 {
            outcome.exit = if fx < f64::INFINITY { Exit::Converged } else { Exit::Stalled };
        }
        if outcome.must_stop(settings, monitor, procedure, f64::NAN)? {
            return Ok((outcome, [low, high]));
        }
        let r = (x - w) * (fx - fv);
        let q = (x - v) * (fx - fw);
        let vertex = ((x - v) * q - (x - w) * r) / (2.0 * (r - q));
        let is_inside = |margin: f64| x + vertex - low > margin && high - (x + vertex) > margin;
        if earlier_step.abs() > tolerance
            && vertex.abs() < earlier_step.abs() / 2.0
            && is_inside(0.0)
        {
            (earlier_step, procedure) = (step, "parabolic");
            step = if is_inside(2.0 * tolerance) { vertex } else { tolerance.copysign(middle - x) };
        } else {
            (earlier_step, procedure) = (if x >= middle { low - x } else { high - x }, "golden");
            step = golden * earlier_step;
        }
        let u = x + step.abs().max(tolerance).copysign(step);
        let new = (u, nan_to_infinity(f(u)?));
        let (kept, dropped) = if new.1 < fx { (u, x) } else { (x, u) };
        *(if dropped < kept { &mut low } else { &mut high }) = dropped;
        if new.1 < fx {
            points = [new, points[0], points[1]];
        } else if new.1 <= fw || w == x {
            points = [points[0], new, points[1]];
        } else if new.1 <= fv || v == x || v == w {
            points[2] = new;
        }
        outcome.iterations += 1;
        outcome.evaluations += 1;
    }
}

/// Searches between `best` and `end`, geometrically closer to `end`, for an interval that brackets
/// a minimum. Returns `None` if the function is nearly flat or decreases all the way.
pub fn bracket_minimum_near(f: Function, end: f64, best: &mut Outcome) -> Result<Option<[f64; 2]>> {
    let mut outer = best.x[0];
    let mut lowest = (best.x[0], best.value);
    for probes in 0..20 {
        let x = end + (lowest.0 - end) / if probes == 0 { 4.0 } else { 32.0 };
        let value = nan_to_infinity(f(x)?);
        best.evaluations += 1;
        if value == lowest.1 || probes == 0 && lowest.1 - value < 0.1 * lowest.1.abs() {
            break;
        } else if value > lowest.1 {
            return Ok(value.is_finite().then_some([x.min(outer), x.max(outer)]));
        }
        (outer, lowest) = (lowest.0, (x, value));
    }
    Ok(None)
}

/// Searches both sides of zero, from `distance` inwards, for a value clearly below `f(0)`, and
/// returns an interval within `[low, high]` that brackets it. Returns `None` if the minimum is at
/// zero itself or the function is nearly flat there.
///
/// The evaluations are added to `best` only if an interval is found, so that an ordinary minimum at
/// zero reports the counts of Brent's method alone.
pub fn bracket_minimum_beside_zero(
    f: Function,
    [low, high]: [f64; 2],
    mut distance: f64,
    best: &mut Outcome,
) -> Result<Option<[f64; 2]>> {
    const SHRINK: f64 = 8.0;
    let at_zero = f(0.0)?;
    // Beside a value of zero, a lower one could not be told from rounding error.
    if !at_zero.is_normal() {
        return Ok(None);
    }
    let margin = 1e-3 * at_zero.abs();
    let mut evaluations = 1;
    while distance > 1e-40 {
        let mut is_flat = true;
        for x in [distance.min(high), (-distance).max(low)] {
            let change = nan_to_infinity(f(x)?) - at_zero;
            evaluations += 1;
            if change < -margin {
                best.evaluations += evaluations;
                let outer = (SHRINK * x).clamp(low, high);
                return Ok(Some([outer.min(0.0), outer.max(0.0)]));
            }
            is_flat &= change <= margin;
        }
        if is_flat {
            break;
        }
        distance /= SHRINK;
    }
    Ok(None)
}
