//! Nonlinear equations and least squares within bounds, by Gauss-Newton steps in a trust region.

use nalgebra::DMatrix;

use super::units::{FEW_VARIABLES, Scalable, ScaleProbe, Scaling, solve_scaled};
use super::{Exit, Monitor, Outcome, Settings};
use crate::error::{Result, bail};
use crate::numeric::differences::Differences;
use crate::numeric::linalg::{self, all_finite};
use crate::numeric::{Vector, as_matrix, as_vector};

/// The limit on extra iterations, which is enough to halve the distance to a double root from 1e-3
/// down to 1e-21.
const MAX_EXTRA_STEPS: usize = 60;

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// Solve equations: a minimum with a nonzero residual is a failure.
    Root,
    Fit,
}

type Function<'a> = &'a mut dyn FnMut(&Vector) -> Result<(Vector, Option<DMatrix<f64>>)>;

pub struct Residuals<'a> {
    /// The residuals at a point, with their Jacobian if the function supplies it.
    pub function: Function<'a>,
    pub differences: Differences,
    pub lower: Vector,
    pub upper: Vector,
    pub goal: Goal,
    /// Whether to scale the trust region by the norms of the Jacobian's columns.
    pub rescale: bool,
}

impl Scalable for Residuals<'_> {
    type Extra = (Vector, DMatrix<f64>);

    fn estimate_scaling(
        &mut self,
        x: &Vector,
        unmoved: &[usize],
        evaluations: &mut usize,
    ) -> Result<Scaling> {
        let mut counted = |x: &Vector| {
            *evaluations += 1;
            (self.function)(x)
        };
        if x.len() > FEW_VARIABLES && counted(x)?.1.is_some() {
            return Ok(Scaling::identity(x.len()));
        }
        let function = &mut |x: &Vector| Ok(counted(x)?.0);
        // With tiny unknowns, a linear equation would dominate the norm and hide the curvature of
        // the others, so each equation is probed separately.
        let by_component = self.goal == Goal::Root && x.iter().all(|&x| x != 0.0 && x.abs() < 1e-3);
        ScaleProbe { function, bounds: Some([&self.lower, &self.upper]), by_component }
            .units(x, unmoved)
    }

    fn solve(
        &mut self,
        units: &Scaling,
        start: Vector,
        settings: &Settings,
        monitor: Monitor,
    ) -> Result<(Outcome, Self::Extra)> {
        let length = |j: usize| units.length.get(j).copied().unwrap_or(1.0);
        let problem = Residuals {
            differences: units.differences(&self.differences),
            lower: units.to_scaled(&self.lower),
            upper: units.to_scaled(&self.upper),
            goal: self.goal,
            rescale: self.rescale,
            function: &mut |z| {
                let (residual, jacobian) = (self.function)(&units.to_original(z.as_slice()))?;
                Ok((residual, jacobian.map(|m| m.map_with_location(|_, j, x| x * length(j)))))
            },
        };
        let (outcome, model) = trust_region(problem, start, settings, monitor)?;
        Ok((outcome, (model.residual, model.jacobian.map_with_location(|_, j, x| x / length(j)))))
    }
}

struct LinearModel {
    residual: Vector,
    jacobian: DMatrix<f64>,
}

impl LinearModel {
    /// Row scale factors that bring badly scaled equations near 1. They are all 1 for a fit or an
    /// overdetermined system, whose solution they would change.
    fn equation_weights(&self, x: &Vector, goal: Goal) -> Vector {
        let reach = x.amax().max(1.0);
        self.residual.map_with_location(|i, _, residual| {
            let size = (self.jacobian.row(i).amax() * reach).max(residual.abs());
            let is_free = goal == Goal::Root && self.residual.len() <= x.len();
            if is_free && !(1e-3..1e8).contains(&size) {
                1.0 / linalg::power_of_two(size)
            } else {
                1.0
            }
        })
    }

    fn weighted(mut self, weights: &Vector) -> Self {
        self.residual.component_mul_assign(weights);
        self.jacobian.column_iter_mut().for_each(|mut column| column.component_mul_assign(weights));
        self
    }
}

impl Residuals<'_> {
    fn clamp(&self, x: Vector) -> Vector {
        x.zip_zip_map(&self.lower, &self.upper, |x, lower, upper| x.max(lower).min(upper))
    }

    fn linearize(
        &mut self,
        outcome: &mut Outcome,
        residual: Vector,
        given: Option<DMatrix<f64>>,
    ) -> Result<LinearModel> {
        let mut counted = |x: &Vector| {
            outcome.evaluations += 1;
            Ok((self.function)(x)?.0)
        };
        let jacobian = given
            .map_or_else(|| self.differences.jacobian(&mut counted, &outcome.x, &residual), Ok)?;
        if jacobian.shape() != (residual.len(), outcome.x.len()) {
            bail!("the Jacobian must have a row for each equation and a column for each unknown");
        }
        outcome.value = residual.norm();
        Ok(LinearModel { residual, jacobian })
    }

    /// Lengthens the finite-difference steps if a huge term of the model, such as a baseline, would
    /// round away the effect of the other variables. Returns whether any step changed.
    fn lengthen_steps(&mut self, model: &LinearModel, x: &Vector) -> bool {
        let terms = (model.jacobian.abs() * x.abs()).norm();
        self.differences.offsets.resize(x.len(), 0.0);
        let mut has_changed = false;
        for (j, offset) in self.differences.offsets.iter_mut().enumerate() {
            let size = x[j].abs().max(1.0);
            let effect =
                Some(model.jacobian.column(j).norm() * size).filter(|&effect| effect > 0.0);
            let ratio = (terms / effect.unwrap_or(model.residual.norm())).min(1e10);
            if ratio > 1e5
                && ratio * size > 10.0 * offset.abs()
                && terms > 1e5 * model.residual.norm()
            {
                (*offset, has_changed) = (ratio * size, true);
            }
        }
        has_changed
    }

    /// The scaled Jacobian, with zero columns for the variables at an active bound.
    fn free_jacobian(&self, model: &LinearModel, x: &Vector, scale: &Vector) -> DMatrix<f64> {
        let gradient = model.jacobian.tr_mul(&model.residual);
        let mut jacobian = model.jacobian.clone();
        for (j, mut column) in jacobian.column_iter_mut().enumerate() {
            let is_active = (x[j] <= self.lower[j] && gradient[j] >= 0.0)
                || (x[j] >= self.upper[j] && gradient[j] < 0.0)
                || self.lower[j] == self.upper[j];
            column *= if is_active { 0.0 } else { 1.0 / scale[j] };
        }
        jacobian
    }
}

/// Minimises the norm of the residuals, which becomes the outcome's value. Also returns the
/// residuals and their Jacobian.
pub fn least_squares(
    mut problem: Residuals,
    start: Vector,
    settings: &Settings,
    monitor: Monitor,
) -> Result<(Outcome, Vector, DMatrix<f64>)> {
    let start = problem.clamp(start);
    let (outcome, (residual, jacobian), _) = solve_scaled(&mut problem, start, settings, monitor)?;
    Ok((outcome, residual, jacobian))
}

fn trust_region(
    mut problem: Residuals,
    start: Vector,
    settings: &Settings,
    monitor: Monitor,
) -> Result<(Outcome, LinearModel)> {
    let mut outcome = Outcome::start(problem.clamp(start), 0.0, 1);
    let (residual, jacobian) = (problem.function)(&outcome.x)?;
    let offsets = problem.differences.offsets.clone();
    let is_estimated = jacobian.is_none();
    let mut model = problem.linearize(&mut outcome, residual, jacobian)?;
    if is_estimated && problem.goal == Goal::Fit && problem.lengthen_steps(&model, &outcome.x) {
        model = problem.linearize(&mut outcome, model.residual, None)?;
    }
    let weights = model.equation_weights(&outcome.x, problem.goal);
    let mut model = model.weighted(&weights);
    // A weight below 1 affects the steps, but must not loosen the convergence test.
    let residual_norm =
        |model: &LinearModel| model.residual.zip_map(&weights, |r, w| r / w.min(1.0)).norm();
    let initial_norm = residual_norm(&model);
    let solved = settings.tol_fun * initial_norm.min(1.0);
    let mut scale = Vector::from_element(outcome.x.len(), if problem.rescale { 0.0 } else { 1.0 });
    let mut radius = None;
    // This counts the iterations made after the residual met the tolerance, because convergence was
    // slow.
    let mut extra_steps = 0;
    if outcome.value == 0.0 {
        outcome.exit = Exit::Converged;
    }
    while !outcome.must_stop(
        settings,
        monitor,
        "trust-region",
        model.jacobian.tr_mul(&model.residual).amax(),
    )? {
        if !outcome.value.is_finite() || !all_finite(&model.jacobian) {
            outcome.exit = Exit::Stalled;
            break;
        }
        for (scale, column) in
            scale.iter_mut().zip(model.jacobian.column_iter()).filter(|_| problem.rescale)
        {
            *scale = Some(scale.max(column.norm())).filter(|&length| length > 0.0).unwrap_or(1.0);
        }
        let size = outcome.x.component_mul(&scale).norm();
        let radius = radius.get_or_insert(size.max(1.0).max(if problem.rescale {
            1e-3 * initial_norm
        } else {
            0.0
        }));
        let (step, is_newton) =
            trust_region_step(&problem.free_jacobian(&model, &outcome.x, &scale), &model, *radius)?;
        let x = problem.clamp(&outcome.x + step.component_div(&scale));
        let (residual, jacobian) = (problem.function)(&x)?;
        if residual.len() != model.residual.len() {
            bail!(
                "the function returned {} values, and then {}",
                model.residual.len(),
                residual.len()
            );
        }
        let before = model.residual.norm();
        let reduction = |residual: &Vector| 1.0 - (residual.norm() / before).powi(2);
        let actual = reduction(&residual.component_mul(&weights));
        let predicted = reduction(&(&model.residual + &model.jacobian * (&x - &outcome.x)));
        let gain_ratio = if predicted > 0.0 { actual / predicted } else { 0.0 };
        let length = step.norm();
        let aims_at_root = is_newton
            && reduction(&(&model.residual + &model.jacobian * step.component_div(&scale))) > 0.99;
        *radius = match gain_ratio {
            0.7.. => radius.max(2.0 * length),
            0.1.. => *radius,
            _ => length / 2.0,
        };
        outcome.iterations += 1;
        outcome.evaluations += 1;
        if actual > 0.0 {
            outcome.x = x;
            if extra_steps > 0 {
                let typical = (1e3 * outcome.x.amax()).clamp(1e-100, 1.0);
                problem.differences.typical = vec![typical; outcome.x.len()];
            }
            model = problem.linearize(&mut outcome, residual, jacobian)?.weighted(&weights);
        }
        let is_fit = problem.goal == Goal::Fit;
        // An overdetermined system seldom has an exact root, so a small residual is accepted.
        let is_overdetermined = model.residual.len() > outcome.x.len();
        let slack =
            if is_overdetermined { settings.tol_fun.max(1e-8).sqrt() } else { settings.tol_fun };
        let is_acceptable = is_fit || residual_norm(&model) <= slack;
        // Near a root, a short step removes almost all of the residual, unless only rounding error
        // is left. Any other short step is approaching a minimum, which may be above zero.
        let rounding = || {
            let offset = |j: usize| offsets.get(j).map_or(0.0, |x| x.abs());
            let sizes = outcome.x.map_with_location(|j, _, x| x.abs() + offset(j));
            100.0 * f64::EPSILON * (model.jacobian.abs() * sizes).norm()
        };
        let is_at_root = aims_at_root && (actual > 0.99 || model.residual.norm() <= rounding());
        // One large parameter, such as a baseline, makes the steps of all the others look small.
        let has_converged = !is_fit
            || predicted <= 1e-4
            || model.residual.norm() <= rounding().max(1e-6 * initial_norm);
        // Where the Jacobian is nearly singular, a small residual says little about the distance to
        // the root: `x^2 - 1e-14` is below 1e-6 at 1e-3. The iteration then continues.
        let converges_slowly = !is_fit
            && !is_overdetermined
            && residual_norm(&model) > 0.0
            && actual > 0.1
            && (actual < 0.99 || extra_steps > 0)
            && length > settings.tol_x * size
            && extra_steps < MAX_EXTRA_STEPS
            && !settings.is_exhausted(outcome.iterations, outcome.evaluations);
        outcome.exit = match () {
            _ if converges_slowly && residual_norm(&model) <= solved => {
                extra_steps += 1;
                Exit::OutOfBudget
            }
            _ if residual_norm(&model) <= solved * if is_fit { 1e-6 } else { 1.0 } => {
                Exit::Converged
            }
            _ if is_newton
                && has_converged
                && (is_acceptable || is_at_root)
                && length <= settings.tol_x * size =>
            {
                Exit::SmallStep
            }
            _ if is_newton && is_fit && actual.abs().max(predicted) <= 1e-3 * settings.tol_fun => {
                Exit::SmallChange
            }
            _ if *radius > 1e-14 * size && length > 1e-30 * initial_norm.min(1.0) => {
                Exit::OutOfBudget
            }
            _ if is_acceptable => Exit::SmallStep,
            _ => Exit::Stalled,
        };
    }
    Ok((outcome, model.weighted(&weights.map(f64::recip))))
}

/// Solves the trust-region subproblem. Returns the step, and whether it is the full Gauss-Newton
/// step rather than a Levenberg-Marquardt step.
fn trust_region_step(
    jacobian: &DMatrix<f64>,
    model: &LinearModel,
    radius: f64,
) -> Result<(Vector, bool)> {
    let newton = -as_vector(linalg::solve(jacobian, &as_matrix(model.residual.clone()))?.x);
    if newton.norm() <= radius {
        return Ok((newton, true));
    }
    let parts = linalg::svd(jacobian, true)?;
    let values = Vector::from_vec(parts.values);
    let gradient_in_basis = parts.u.tr_mul(&model.residual).component_mul(&values);
    let damped = |damping: f64| {
        gradient_in_basis.zip_map(&values, |gradient_in_basis, value| {
            -gradient_in_basis / (value * value + damping)
        })
    };
    // The step shrinks as the damping parameter grows, so bisection on its logarithm finds the
    // boundary of the region.
    let mut high = (gradient_in_basis.norm() / radius).max(1e-200);
    let mut low = high * 1e-40;
    for _ in 0..14 {
        let middle = low.sqrt() * high.sqrt();
        *(if damped(middle).norm() > radius { &mut low } else { &mut high }) = middle;
    }
    Ok((parts.v * damped(high), false))
}
