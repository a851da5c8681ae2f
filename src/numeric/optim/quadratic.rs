//! Quadratic programs, by a null-space active-set method.

use nalgebra::DMatrix;

use super::Exit;
use crate::error::{Result, bail};
use crate::limits;
use crate::numeric::linalg::{self, Form, Triangle, multiply, product, zeros};
use crate::numeric::{Vector, as_matrix, as_vector};

const NOISE: f64 = 1e-11;

/// `normal' * x = bound` for the first `equalities` rows, and `>=` for the rest.
#[derive(Clone, Default)]
pub struct Constraints {
    pub rows: Vec<(Vector, f64)>,
    pub equalities: usize,
    /// The feasibility tolerance is relative to the norm of the point, but never to less than this,
    /// because a smaller point is mostly rounding error.
    pub negligible: f64,
}

impl Constraints {
    /// Adds `lower <= x <= upper`, where they are finite: all the lower bounds, and then the upper
    /// ones.
    pub fn add_bounds(&mut self, lower: &Vector, upper: &Vector) {
        for (bounds, sign) in [(lower, 1.0), (upper, -1.0)] {
            for (j, bound) in bounds.iter().enumerate().filter(|(_, bound)| bound.is_finite()) {
                self.rows.push((
                    Vector::from_fn(bounds.len(), |i, _| if i == j { sign } else { 0.0 }),
                    sign * bound,
                ));
            }
        }
    }

    fn violation(&self, k: usize, x: &Vector) -> f64 {
        let shortfall = self.rows[k].1 - self.rows[k].0.dot(x);
        if k < self.equalities { shortfall.abs() } else { shortfall.max(0.0) }
    }

    fn is_feasible(&self, x: &Vector, tolerance: f64) -> bool {
        let size = x.norm().max(self.negligible);
        let scales = self.rows.iter().map(|(normal, bound)| match normal.norm() {
            0.0 => self.negligible,
            length => length * size + bound.abs(),
        });
        scales.enumerate().all(|(k, scale)| self.violation(k, x) <= tolerance * scale)
    }

    fn normals(&self, chosen: &[usize], order: usize) -> DMatrix<f64> {
        DMatrix::from_fn(order, chosen.len(), |i, k| self.rows[chosen[k]].0[i])
    }
}

pub struct QuadraticSolution {
    pub x: Vector,
    /// The Lagrange multiplier of each constraint.
    pub multipliers: Vector,
    pub exit: Exit,
    pub iterations: usize,
}

/// Minimises `x'*h*x/2 + q'*x`. Where `h` is indefinite the minimum is a local one.
pub fn quadratic_program(
    h: &DMatrix<f64>,
    q: &Vector,
    constraints: &Constraints,
    start: Vector,
    budget: usize,
) -> Result<QuadraticSolution> {
    let rows = constraints.rows.iter().flat_map(|(normal, bound)| normal.iter().chain([bound]));
    if h.iter().chain(q).chain(&start).chain(rows).any(|x| !x.is_finite()) {
        bail!("the quadratic program must not contain Inf or NaN values");
    }
    let units = variable_units(h, constraints);
    let start = start.component_div(&units);
    let mut scaled = constraints.clone();
    let mut row_units = Vector::zeros(scaled.rows.len());
    for ((normal, bound), unit) in scaled.rows.iter_mut().zip(&mut row_units) {
        normal.component_mul_assign(&units);
        let size = normal.amax();
        *unit = if (1e-2..1e2).contains(&size) { 1.0 } else { linalg::power_of_two(size) };
        *normal /= *unit;
        *bound /= *unit;
    }
    let worst = (0..scaled.rows.len()).map(|k| scaled.violation(k, &start)).fold(0.0, f64::max);
    scaled.negligible = scaled.negligible.max(1e-6 * (start.norm() + worst));
    let x = feasible_point(&scaled, start)?;
    let mut solution = if scaled.is_feasible(&x, 1e-8) {
        let h = h.component_mul(&(&units * units.transpose()));
        active_set(&h, &q.component_mul(&units), &scaled, x, budget)?
    } else {
        let multipliers = Vector::zeros(scaled.rows.len());
        QuadraticSolution { x, multipliers, exit: Exit::Infeasible, iterations: 0 }
    };
    solution.x.component_mul_assign(&units);
    solution.multipliers.component_div_assign(&row_units);
    Ok(solution)
}

/// Scale factors of at most 1 for the variables, which equilibrate the KKT matrix `[h, a'; a, 0]`.
/// Simple bounds say nothing about the scaling, and are left out.
fn variable_units(h: &DMatrix<f64>, constraints: &Constraints) -> Vector {
    const SWEEPS: usize = 20;
    let couples = |k: &usize| constraints.rows[*k].0.iter().filter(|&&x| x != 0.0).count() > 1;
    let coupling: Vec<usize> = (0..constraints.rows.len()).filter(couples).collect();
    let normals = constraints.normals(&coupling, h.nrows()).abs();
    let curvatures = h.abs();
    let reciprocal = |x: f64| if x.is_normal() { 1.0 / x } else { 0.0 };
    let mut units = curvatures.diagonal().map(|x| reciprocal(x.sqrt()));
    let usual = units.iter().copied().find(|&unit| unit > 0.0).unwrap_or(1.0);
    units.apply(|unit| *unit = if *unit > 0.0 { *unit } else { usual });
    for _ in 0..SWEEPS {
        let weights = normals.tr_mul(&units).map(reciprocal);
        let sums = (&curvatures * &units + &normals * weights).component_mul(&units);
        // Only the ratios matter, so the sums are compared with their mean. A variable that appears
        // in no term keeps its scale.
        let mean = sums.mean();
        if sums.iter().all(|sum| (0.5..2.0).contains(&(sum / mean))) {
            break;
        }
        units.zip_apply(&sums, |unit, sum| {
            *unit *= if sum > 0.0 { (mean / sum).sqrt() } else { 1.0 }
        });
    }
    let largest = units.amax();
    let is_needed = units.iter().any(|&unit| unit < 1e-2 * largest) && largest.is_finite();
    units.map(|unit| if is_needed { linalg::power_of_two(unit / largest) } else { 1.0 })
}

/// Phase 1: satisfies the equalities, and then minimises the largest violation of the inequalities
/// as a linear program.
fn feasible_point(constraints: &Constraints, mut x: Vector) -> Result<Vector> {
    let order = x.len();
    let equalities = constraints.equalities;
    let normals = constraints.normals(&(0..equalities).collect::<Vec<_>>(), order).transpose();
    let shortfalls = Vector::from_fn(equalities, |k, _| constraints.rows[k].1) - &normals * &x;
    x += as_vector(linalg::least_squares(&normals, &as_matrix(shortfalls))?);
    if constraints.is_feasible(&x, 1e-14) {
        return Ok(x);
    }
    let slack = Vector::zeros(order).push(1.0);
    let widened = constraints
        .rows
        .iter()
        .enumerate()
        .map(|(k, row)| (row.0.push(f64::from(k >= equalities)), row.1));
    let relaxed =
        Constraints { rows: widened.chain([(slack.clone(), 0.0)]).collect(), ..*constraints };
    let worst = (equalities..constraints.rows.len())
        .map(|k| constraints.violation(k, &x))
        .fold(0.0, f64::max);
    let budget = 20 * (order + relaxed.rows.len());
    Ok(active_set(&zeros(order + 1, order + 1)?, &slack, &relaxed, x.push(worst), budget)?
        .x
        .remove_row(order))
}

fn active_set(
    h: &DMatrix<f64>,
    q: &Vector,
    constraints: &Constraints,
    mut x: Vector,
    budget: usize,
) -> Result<QuadraticSolution> {
    let order = x.len();
    let mut working = independent_equalities(constraints, order)?;
    let mut multipliers = Vector::zeros(constraints.rows.len());
    let mut exit = Exit::OutOfBudget;
    let mut iterations = 0;
    while exit == Exit::OutOfBudget && iterations < budget {
        limits::check_interrupt()?;
        iterations += 1;
        let basis = linalg::qr(&constraints.normals(&working, order), false)?;
        let null_space = basis.q.columns(working.len(), order - working.len()).into_owned();
        let noise = NOISE * (q.norm() + h.norm() * x.norm());
        let (step, max_step) = null_space_step(h, &(h * &x + q), &null_space, noise)?;
        if let Some((distance, k)) =
            blocking_constraint(constraints, &working, &x, &step).filter(|hit| hit.0 < max_step)
        {
            x += step * distance;
            working.push(k);
            continue;
        } else if max_step.is_infinite() {
            exit = Exit::Unbounded;
            break;
        }
        x += step;
        let mut weights = as_matrix(basis.q.columns(0, working.len()).tr_mul(&(h * &x + q)));
        linalg::solve_triangular(
            &basis.r.rows(0, working.len()).into_owned(),
            Triangle::Upper,
            false,
            &mut weights,
        );
        let scaled_multiplier = |i: usize| weights[i] * constraints.rows[working[i]].0.norm();
        let wrong_sign = (0..working.len())
            .filter(|&i| working[i] >= constraints.equalities && scaled_multiplier(i) < -noise);
        if let Some(leaving) =
            wrong_sign.min_by(|&a, &b| scaled_multiplier(a).total_cmp(&scaled_multiplier(b)))
        {
            working.remove(leaving);
        } else {
            working.iter().zip(&weights).for_each(|(&k, &weight)| multipliers[k] = weight);
            exit = Exit::Converged;
        }
    }
    Ok(QuadraticSolution { x, multipliers, exit, iterations })
}

fn independent_equalities(constraints: &Constraints, order: usize) -> Result<Vec<usize>> {
    let all: Vec<usize> = (0..constraints.equalities).collect();
    let (factors, mut ranked) = linalg::pivoted_qr(&constraints.normals(&all, order), true)?;
    let rank = (0..factors.r.nrows())
        .take_while(|&k| factors.r[(k, k)].abs() > NOISE * factors.r[0].abs())
        .count();
    ranked.truncate(rank);
    Ok(ranked)
}

/// The search direction within the null space of the working set, and the step length that
/// minimises the objective along it: 1 for a Newton step, and Inf for a direction of zero or
/// negative curvature.
fn null_space_step(
    h: &DMatrix<f64>,
    gradient: &Vector,
    null_space: &DMatrix<f64>,
    noise: f64,
) -> Result<(Vector, f64)> {
    let reduced = product(null_space, Form::Adjoint, &multiply(h, null_space)?, Form::Plain)?;
    let slopes = null_space.tr_mul(gradient);
    let flat = 1e-13 * h.norm();
    if let Ok(r) = linalg::cholesky(&reduced)
        && r.diagonal().iter().all(|pivot| pivot * pivot > 1e3 * flat)
    {
        let mut step = as_matrix(-slopes);
        linalg::solve_triangular(&r, Triangle::Upper, true, &mut step);
        linalg::solve_triangular(&r, Triangle::Upper, false, &mut step);
        return Ok((null_space * as_vector(step), 1.0));
    }
    let (curvatures, axes) =
        linalg::hermitian_eigen(&((&reduced + reduced.transpose()) / 2.0), true)?;
    let slopes = axes.tr_mul(&slopes);
    if curvatures[0] < -flat {
        return Ok((null_space * axes.column(0) * -slopes[0].signum(), f64::INFINITY));
    }
    let flat_direction =
        slopes.map_with_location(|k, _, slope| if curvatures[k] <= flat { -slope } else { 0.0 });
    if flat_direction.norm() > noise {
        return Ok((null_space * (axes * flat_direction), f64::INFINITY));
    }
    let newton =
        slopes.map_with_location(
            |k, _, slope| if curvatures[k] > flat { -slope / curvatures[k] } else { 0.0 },
        );
    Ok((null_space * (axes * newton), 1.0))
}

/// The ratio test: the step length to the first blocking constraint outside the working set, and
/// that constraint's index.
fn blocking_constraint(
    constraints: &Constraints,
    working: &[usize],
    x: &Vector,
    step: &Vector,
) -> Option<(f64, usize)> {
    let length = step.norm();
    let inactive =
        (constraints.equalities..constraints.rows.len()).filter(|k| !working.contains(k));
    let hits = inactive.filter_map(|k| {
        let (normal, bound) = &constraints.rows[k];
        let approach = -normal.dot(step);
        (approach > NOISE * normal.norm() * length)
            .then(|| ((normal.dot(x) - bound).max(0.0) / approach, k))
    });
    hits.min_by(|a, b| a.0.total_cmp(&b.0))
}
