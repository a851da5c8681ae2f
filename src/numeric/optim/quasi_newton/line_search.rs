//! A line search for the strong Wolfe conditions, which backtracks from NaN and Inf.

use super::{Evaluator, Point};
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

/// Searches along `direction` for a point with a lower value than `start`. Returns `None` if it
/// finds none.
pub(super) fn search(
    evaluator: &mut Evaluator,
    start: &Point,
    direction: &Vector,
) -> Result<Option<Point>> {
    let slope = start.gradient.dot(direction);
    let mut low = Trial { step: 0.0, value: start.value, slope: Some(slope) };
    let mut high: Option<Trial> = None;
    let mut best: Option<Point> = None;
    let mut step = 1.0;
    for _ in 0..MAX_TRIALS {
        let x = &start.x + direction * step;
        // Rounding error would hide any decrease from a shorter step.
        if x == best.as_ref().unwrap_or(start).x
            || (high.is_some() && -slope * step < f64::EPSILON * start.value.abs())
        {
            break;
        }
        let (value, gradient) = evaluator.evaluate(&x)?;
        let mut trial =
            Trial { step, value, slope: gradient.as_ref().map(|gradient| gradient.dot(direction)) };
        let behind = low;
        if value < low.value && value <= start.value + SUFFICIENT_DECREASE * step * slope {
            if gradient.is_none() && high.is_none() {
                trial = refine(evaluator, start, direction, low, trial)?;
                step = trial.step;
            }
            let point =
                evaluator.with_gradient(&start.x + direction * step, trial.value, gradient)?;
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
                        * interpolated_minimum(low, high).map_or(0.1, |at| at.clamp(0.1, 0.7))
            }
            None => {
                behind.step
                    + (step - behind.step)
                        * interpolated_minimum(behind, low).map_or(10.0, |at| at.clamp(2.0, 100.0))
            }
        };
    }
    Ok(best)
}

/// Improves the step length by quadratic interpolation of function values, which cost far less than
/// a finite-difference gradient.
fn refine(
    evaluator: &mut Evaluator,
    start: &Point,
    direction: &Vector,
    low: Trial,
    mut trial: Trial,
) -> Result<Trial> {
    for _ in 0..4 {
        let ratio = interpolated_minimum(low, trial).map_or(4.0, |ratio| ratio.min(10.0));
        if (0.625..1.6).contains(&ratio) {
            break;
        }
        let step = low.step + (trial.step - low.step) * ratio;
        match evaluator.evaluate(&(&start.x + direction * step))?.0 {
            value if value < trial.value => trial = Trial { step, value, slope: None },
            _ => break,
        }
    }
    Ok(trial)
}

/// The minimiser of the cubic or quadratic interpolant of two trials, as a fraction of the way from
/// `a` to `b`.
fn interpolated_minimum(a: Trial, b: Trial) -> Option<f64> {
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
