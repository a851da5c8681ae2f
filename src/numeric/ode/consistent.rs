//! Consistent initial conditions for the differential-algebraic system `mass * y' = f(y)`.

use nalgebra::DMatrix;

use super::{ErrorControl, estimate_jacobian};
use crate::error::Result;
use crate::numeric::linalg::{Equilibration, all_finite, is_singular, least_squares, svd};
use crate::numeric::{Vector, as_matrix, as_vector};

const MAX_NEWTON_ITERATIONS: usize = 30;

/// Corrects the algebraic unknowns of `start` until the algebraic equations hold. `mass * y` stays
/// as it is. A start that is consistent, or that cannot be made so, comes back unchanged.
pub fn consistent_start(
    f: &dyn Fn(&Vector) -> Result<Vector>,
    mass: &DMatrix<f64>,
    start: Vector,
    control: &ErrorControl,
) -> Result<Vector> {
    if !all_finite(mass) || !is_singular(mass) {
        return Ok(start);
    }
    let units = Equilibration::new(mass);
    let parts = svd(&units.apply(mass), false)?;
    let noise = start.len() as f64 * f64::EPSILON * parts.values[0];
    let rank = parts.values.iter().filter(|&&value| value > noise).count();
    let null_space = |side: &DMatrix<f64>, units: &[f64]| {
        side.columns_range(rank..).map_with_location(|i, _, x| x / units[i])
    };
    let equations = null_space(&parts.u, &units.rows);
    let unknowns = null_space(&parts.v, &units.columns);
    let mut y = start.clone();
    for step in 0..MAX_NEWTON_ITERATIONS {
        let slopes = equations.tr_mul(&(estimate_jacobian(f, &y, control)? * &unknowns));
        let algebraic_residual = as_matrix(equations.tr_mul(&f(&y)?));
        let change = &unknowns * as_vector(least_squares(&slopes, &algebraic_residual)?);
        if control.error_norm(&change, &y, &y) < 1e-3 {
            return Ok(if step == 0 { start } else { y - change });
        }
        y -= change;
        if y.iter().any(|y| !y.is_finite()) {
            break;
        }
    }
    Ok(start)
}
