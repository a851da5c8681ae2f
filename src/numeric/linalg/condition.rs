//! The reciprocal condition number, estimated from a few solves.

use nalgebra::DMatrix;

use super::field::Field;
use super::norms::one_norm;

/// Estimates the reciprocal condition number from the matrix's 1-norm `norm`. `solve(x, adjoint)`
/// must apply the inverse of the matrix, or of its adjoint, in place.
pub fn estimate_rcond<T: Field>(
    order: usize,
    norm: f64,
    solve: &dyn Fn(&mut DMatrix<T>, bool),
) -> f64 {
    if norm.is_nan() {
        return norm;
    }
    let rcond = 1.0 / inverse_norm(order, solve) / norm;
    if rcond.is_finite() { rcond } else { 0.0 }
}

/// Estimates the 1-norm of the inverse by Hager's method with Higham's refinements.
fn inverse_norm<T: Field>(order: usize, solve: &dyn Fn(&mut DMatrix<T>, bool)) -> f64 {
    let mut x = DMatrix::from_element(order, 1, T::from_real(1.0 / order as f64));
    solve(&mut x, false);
    let mut estimate = one_norm(&x);
    if order < 2 {
        return estimate;
    }
    let mut previous = None;
    for _ in 0..4 {
        x.apply(|x| *x = x.phase());
        solve(&mut x, true);
        let peak =
            (1..order).fold(0, |peak, i| if x[i].modulus() > x[peak].modulus() { i } else { peak });
        if previous.replace(peak).is_some_and(|last| x[last].modulus() == x[peak].modulus()) {
            break;
        }
        x.fill(T::zero());
        x[peak] = T::one();
        solve(&mut x, false);
        let candidate = one_norm(&x);
        if candidate <= estimate {
            break;
        }
        estimate = candidate;
    }
    for (i, x) in x.iter_mut().enumerate() {
        let size = 1.0 + i as f64 / (order - 1) as f64;
        *x = T::from_real(if i % 2 == 0 { size } else { -size });
    }
    solve(&mut x, false);
    let alternating = 2.0 * one_norm(&x) / (3 * order) as f64;
    if alternating > estimate { alternating } else { estimate }
}
