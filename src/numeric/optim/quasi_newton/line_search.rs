//! A line search for the Wolfe conditions, which backs away from NaN and Inf.

use super::{Point, Sampler};
use crate::error::Result;
use crate::numeric::Vector;

const SUFFICIENT_DECREASE: f64 = 1e-4;
const CURVATURE: f64 = 0.9;
const MAX_TRIALS: usize = 30;

#[derive(Clone, Copy)]
struct Trial {
    step: f64,
    value: f64,
    slope: Option<f64>,
}

/// A point along `direction` that is lower than `start`, if one can be found.
pub(super) fn search(
    sampler: &mut Sampler,
    start: &Point,
    direction: &Vector,
) -> Result<Option<Point>> {
    let slope = start.gradient.dot(direction);
    let mut low = Trial { step: 0.0, value: start.value, slope: Some(slope) };
    let (mut high, mut best): (Option<Trial>, Option<Point>) = (None, None);
    let mut step = 1.0;
    for _ in 0..MAX_TRIALS {
        let x = &start.x + direction * step;
        // Rounding would hide whatever a shorter step could gain.
        if x == best.as_ref().unwrap_or(start).x
            || (high.is_some() && -slope * step < f64::EPSILON * start.value.abs())
        {
            break;
        }
        let (value, gradient) = sampler.sample(&x)?;
        let mut trial =
            Trial { step, value, slope: gradient.as_ref().map(|gradient| gradient.dot(direction)) };
        let behind = low;
        if value < low.value && value <= start.value + SUFFICIENT_DECREASE * step * slope {
            if gradient.is_none() && high.is_none() {
                trial = refine(sampler, start, direction, low, trial)?;
                step = trial.step;
            }
            let point = sampler.complete(&start.x + direction * step, trial.value, gradient)?;
            let new_slope = point.gradient.dot(direction);
            if new_slope.abs() <= -CURVATURE * slope || trial.value == f64::NEG_INFINITY {
                return Ok(Some(point));
            }
            trial.slope = Some(new_slope);
            if !new_slope.is_finite() {
                high = Some(trial);
            } else {
                if new_slope * (step - low.step) > 0.0 {
                    high = Some(low);
                }
                (low, best) = (trial, Some(point));
            }
        } else {
            high = Some(trial);
        }
        step = match high {
            Some(high) if best.is_some() && (high.step - low.step).abs() < 0.1 * low.step => break,
            Some(high) => {
                low.step
                    + (high.step - low.step)
                        * lowest(low, high).map_or(0.1, |at| at.clamp(0.1, 0.7))
            }
            None => {
                behind.step
                    + (step - behind.step)
                        * lowest(behind, low).map_or(10.0, |at| at.clamp(2.0, 100.0))
            }
        };
    }
    Ok(best)
}

/// Moves towards the bottom of the line by values alone, which cost far less than an estimated
/// gradient.
fn refine(
    sampler: &mut Sampler,
    start: &Point,
    direction: &Vector,
    low: Trial,
    mut trial: Trial,
) -> Result<Trial> {
    for _ in 0..4 {
        let ratio = lowest(low, trial).map_or(4.0, |ratio| ratio.min(10.0));
        if (0.625..1.6).contains(&ratio) {
            break;
        }
        let step = low.step + (trial.step - low.step) * ratio;
        match sampler.sample(&(&start.x + direction * step))?.0 {
            value if value < trial.value => trial = Trial { step, value, slope: None },
            _ => break,
        }
    }
    Ok(trial)
}

/// The minimum of the cubic or parabola through two trials, as a fraction of the way from `a` to
/// `b`.
fn lowest(a: Trial, b: Trial) -> Option<f64> {
    let width = b.step - a.step;
    let rise = b.value - a.value;
    let first = a.slope? * width;
    let parabola = -first / (2.0 * (rise - first));
    let cubic = b.slope.map(|slope| {
        let square = 3.0 * rise - 2.0 * first - slope * width;
        let cube = first + slope * width - 2.0 * rise;
        -first / (square + (square * square - 3.0 * cube * first).sqrt())
    });
    [cubic, Some(parabola)].into_iter().flatten().find(|at| at.is_finite() && *at > 0.0)
}
