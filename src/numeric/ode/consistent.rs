//! A consistent start for `mass * y' = f(y)` with a singular mass matrix.

use nalgebra::DMatrix;

use super::{Control, estimate_jacobian};
use crate::error::Result;
use crate::numeric::linalg::{Equilibration, all_finite, is_singular, least_squares, svd};
use crate::numeric::{Vector, as_matrix, as_vector};

const NEWTON_STEPS: usize = 30;

/// Corrects the algebraic unknowns of `start` until the algebraic equations hold. `mass * y` stays
/// as it is. A start that is consistent, or that cannot be made so, comes back unchanged.
pub fn consistent_start(
    f: &dyn Fn(&Vector) -> Result<Vector>,
    mass: &DMatrix<f64>,
    start: Vector,
    control: &Control,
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
    for step in 0..NEWTON_STEPS {
        let slopes = equations.tr_mul(&(estimate_jacobian(f, &y, control)? * &unknowns));
        let misfit = as_matrix(equations.tr_mul(&f(&y)?));
        let change = &unknowns * as_vector(least_squares(&slopes, &misfit)?);
        if control.weigh(&change, &y, &y) < 1e-3 {
            return Ok(if step == 0 { start } else { y - change });
        }
        y -= change;
        if y.iter().any(|y| !y.is_finite()) {
            break;
        }
    }
    Ok(start)
}
