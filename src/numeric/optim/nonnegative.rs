//! Lawson and Hanson's active-set method for problems with `x >= 0`.

use nalgebra::DMatrix;

use super::{Exit, Outcome};
use crate::error::Result;
use crate::limits;
use crate::numeric::linalg::solve;
use crate::numeric::{Vector, as_matrix, as_vector};

/// Minimises `norm(c*x - d)`. The outcome's value is the square of that.
pub fn nonnegative_least_squares(
    c: &DMatrix<f64>,
    d: &Vector,
    start: Vector,
    budget: usize,
) -> Result<Outcome> {
    let rounding = 10.0 * f64::EPSILON * (c.ncols() as f64).sqrt() * d.norm();
    let noise = Vector::from_fn(c.ncols(), |j, _| rounding * c.column(j).norm());
    let solve_subproblem =
        |free: &[usize]| Ok(as_vector(solve(&c.select_columns(free), &as_matrix(d.clone()))?.x));
    let mut outcome =
        active_set(&solve_subproblem, &|x| c.tr_mul(&(d - c * x)), start, &noise, budget)?;
    outcome.value = (d - c * &outcome.x).norm_squared();
    Ok(outcome)
}

/// Minimises `x'*h*x/2 + q'*x`, for a positive definite `h`.
pub fn nonnegative_quadratic(
    h: &DMatrix<f64>,
    q: &Vector,
    start: Vector,
    budget: usize,
) -> Result<Outcome> {
    let solve_subproblem = |free: &[usize]| {
        Ok(-as_vector(
            solve(&h.select_columns(free).select_rows(free), &as_matrix(q.select_rows(free)))?.x,
        ))
    };
    let lengths = h.diagonal().map(|x| if x > 0.0 { x.sqrt() } else { 1.0 });
    let noise = &lengths * (10.0 * f64::EPSILON * q.component_div(&lengths).norm());
    let mut outcome = active_set(&solve_subproblem, &|x| -(h * x + q), start, &noise, budget)?;
    outcome.value = outcome.x.dot(&(h * &outcome.x / 2.0 + q));
    Ok(outcome)
}

/// The active-set iteration. `solve_subproblem` minimises over the given free variables with the
/// others at zero. `descent` is the negative gradient, and `noise` is the rounding error in each of
/// its elements.
fn active_set(
    solve_subproblem: &dyn Fn(&[usize]) -> Result<Vector>,
    descent: &dyn Fn(&Vector) -> Vector,
    start: Vector,
    noise: &Vector,
    budget: usize,
) -> Result<Outcome> {
    let mut outcome = Outcome::start(start.map(|x| x.max(0.0)), 0.0, 0);
    let x = &mut outcome.x;
    let mut free: Vec<usize> = (0..x.len()).filter(|&j| x[j] > 0.0).collect();
    while outcome.iterations < budget {
        limits::check_interrupt()?;
        outcome.iterations += 1;
        let target = solve_subproblem(&free)?;
        let crossings = free
            .iter()
            .zip(&target)
            .filter(|(_, to)| **to < 0.0)
            .map(|(&j, to)| (x[j] / (x[j] - to), j));
        let blocked = crossings.min_by(|a, b| a.0.total_cmp(&b.0));
        let fraction = blocked.map_or(1.0, |(fraction, _)| fraction);
        free.iter().zip(&target).for_each(|(&j, to)| x[j] += fraction * (to - x[j]));
        if let Some((_, j)) = blocked {
            x[j] = 0.0;
            free.retain(|&k| k != j);
            // A zero step means that the variable entered only through rounding error, so the
            // iteration ends rather than cycle.
            if fraction > 0.0 {
                continue;
            }
        }
        let dual = descent(x);
        let candidates =
            (0..x.len()).filter(|j| blocked.is_none() && !free.contains(j) && dual[*j] > noise[*j]);
        let Some(entering) = candidates.max_by(|&a, &b| dual[a].total_cmp(&dual[b])) else {
            outcome.exit = Exit::Converged;
            break;
        };
        free.push(entering);
    }
    Ok(outcome)
}
