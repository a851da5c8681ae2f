//! Unconstrained minimisation by limited-memory BFGS (L-BFGS).

mod line_search;

use std::collections::VecDeque;

use nalgebra::DMatrix;

use self::line_search::search;
use super::units::{FEW_VARIABLES, Scalable, ScaleProbe, Scaling, solve_scaled};
use super::{Exit, Monitor, Outcome, Settings};
use crate::error::{Result, bail};
use crate::numeric::Vector;
use crate::numeric::differences::Differences;

const MEMORY: usize = 60;
/// A value below this multiple of the initial magnitude means that the objective is unbounded.
const UNBOUNDED: f64 = -1e30;

/// The value at a point, with the gradient if the function supplies one.
pub type Objective<'a> = &'a mut dyn FnMut(&Vector) -> Result<(f64, Option<Vector>)>;

pub(super) struct Point {
    pub x: Vector,
    pub value: f64,
    pub gradient: Vector,
}

/// Evaluates the objective, counts the evaluations, and estimates a missing gradient by finite
/// differences.
pub(super) struct Evaluator<'a> {
    objective: Objective<'a>,
    differences: Differences,
    uses_finite_differences: bool,
    evaluations: usize,
}

impl Evaluator<'_> {
    pub fn evaluate(&mut self, x: &Vector) -> Result<(f64, Option<Vector>)> {
        self.evaluations += 1;
        (self.objective)(x)
    }

    pub fn with_gradient(
        &mut self,
        x: Vector,
        value: f64,
        gradient: Option<Vector>,
    ) -> Result<Point> {
        self.uses_finite_differences = gradient.is_none();
        let gradient = match gradient {
            Some(gradient) => gradient,
            None => {
                self.differences.clone().gradient(&mut |x| Ok(self.evaluate(x)?.0), &x, value)?
            }
        };
        Ok(Point { x, value, gradient })
    }

    fn point(&mut self, x: Vector) -> Result<Point> {
        let (value, gradient) = self.evaluate(&x)?;
        self.with_gradient(x, value, gradient)
    }
}

/// The L-BFGS correction pairs: each step `s`, the change in gradient `y`, and `s' * y`.
#[derive(Default)]
struct History(VecDeque<(Vector, Vector, f64)>);

impl History {
    fn update(&mut self, from: &Point, to: &Point) {
        let step = &to.x - &from.x;
        let change = &to.gradient - &from.gradient;
        let product = step.dot(&change);
        if product > 0.0 && product.is_finite() {
            if self.0.len() == MEMORY {
                self.0.pop_front();
            }
            self.0.push_back((step, change, product));
        }
    }

    /// The search direction by the two-loop recursion. The initial inverse Hessian is the largest
    /// `s' * y / (y' * y)` so far. With no history, or with `long_step`, it is made large enough to
    /// move a tenth of the point's norm.
    fn direction(&self, at: &Point, long_step: bool) -> Vector {
        let mut direction = -&at.gradient;
        let mut weights = Vec::with_capacity(self.0.len());
        for (step, change, product) in self.0.iter().rev() {
            weights.push(step.dot(&direction) / product);
            direction.axpy(-weights[weights.len() - 1], change, 1.0);
        }
        let initial_scale = self
            .0
            .iter()
            .map(|(_, change, product)| product / change.norm_squared())
            .fold(0.0, f64::max);
        let long_scale = 0.1 * at.x.norm().max(1.0) / direction.norm().max(f64::MIN_POSITIVE);
        direction *= if long_step || self.0.is_empty() {
            initial_scale.max(long_scale.min(1e300))
        } else {
            initial_scale
        };
        for ((step, change, product), weight) in self.0.iter().zip(weights.into_iter().rev()) {
            direction.axpy(weight - change.dot(&direction) / product, step, 1.0);
        }
        direction
    }
}

struct Problem<'a> {
    objective: Objective<'a>,
    differences: Differences,
}

impl Problem<'_> {
    fn at(&mut self, units: &Scaling, z: &Vector) -> Result<(f64, Option<Vector>)> {
        let (value, gradient) = (self.objective)(&units.to_original(z.as_slice()))?;
        Ok((value, gradient.map(|gradient| gradient.component_mul(&units.length))))
    }

    /// The Hessian at `x`, by central differences of the gradient.
    fn hessian(&mut self, units: &Scaling, x: &Vector) -> Result<DMatrix<f64>> {
        let differences = units.differences(&Differences::central());
        let objective = &mut |z: &Vector| self.at(units, z);
        let mut evaluator = Evaluator {
            objective,
            differences: differences.clone(),
            uses_finite_differences: false,
            evaluations: 0,
        };
        let z = units.to_scaled(x);
        let here = evaluator.point(z.clone())?.gradient;
        let hessian =
            differences.jacobian(&mut |z| Ok(evaluator.point(z.clone())?.gradient), &z, &here)?;
        Ok((&hessian + hessian.transpose())
            .component_div(&(&units.length * units.length.transpose()))
            / 2.0)
    }
}

impl Scalable for Problem<'_> {
    type Extra = Vector;

    fn estimate_scaling(
        &mut self,
        x: &Vector,
        unmoved: &[usize],
        evaluations: &mut usize,
    ) -> Result<Scaling> {
        let mut counted = |x: &Vector| {
            *evaluations += 1;
            (self.objective)(x)
        };
        if x.len() > FEW_VARIABLES && counted(x)?.1.is_some() {
            return Ok(Scaling::identity(x.len()));
        }
        let function = &mut |x: &Vector| Ok(Vector::from_element(1, counted(x)?.0));
        ScaleProbe { function, bounds: None, by_component: false }.units(x, unmoved)
    }

    fn solve(
        &mut self,
        units: &Scaling,
        start: Vector,
        settings: &Settings,
        monitor: Monitor,
    ) -> Result<(Outcome, Vector)> {
        let differences = units.differences(&self.differences);
        let (outcome, gradient) =
            lbfgs(&mut |z| self.at(units, z), start, settings, differences, monitor)?;
        Ok((outcome, gradient.component_div(&units.length)))
    }
}

/// Minimises the objective. Also returns the final gradient, and the Hessian if it is wanted.
pub fn minimize(
    objective: Objective,
    start: Vector,
    settings: &Settings,
    differences: Differences,
    want_hessian: bool,
    monitor: Monitor,
) -> Result<(Outcome, Vector, Option<DMatrix<f64>>)> {
    let mut problem = Problem { objective, differences };
    let (outcome, gradient, units) = solve_scaled(&mut problem, start, settings, monitor)?;
    let hessian = want_hessian.then(|| problem.hessian(&units, &outcome.x)).transpose()?;
    Ok((outcome, gradient, hessian))
}

fn lbfgs(
    objective: Objective,
    start: Vector,
    settings: &Settings,
    differences: Differences,
    monitor: Monitor,
) -> Result<(Outcome, Vector)> {
    let mut evaluator =
        Evaluator { objective, differences, uses_finite_differences: false, evaluations: 0 };
    let mut here = evaluator.point(start)?;
    if !here.value.is_finite() || here.gradient.iter().any(|slope| !slope.is_finite()) {
        bail!("fminunc: the function or its gradient is NaN or Inf at the starting point");
    }
    let gradient_tolerance = settings.tol_fun * here.gradient.amax().min(1.0);
    let floor = UNBOUNDED * here.value.abs().max(1.0);
    let mut outcome = Outcome::start(here.x.clone(), here.value, evaluator.evaluations);
    let mut history = History::default();
    // A badly scaled problem can make slow progress for an iteration or two, so the solver stops
    // only if a long trial step is slow too.
    let mut slow_steps = 0;
    if here.gradient.amax() == 0.0 {
        outcome.exit = Exit::Converged;
    }
    while !outcome.must_stop(settings, monitor, "quasi-newton", here.gradient.amax())? {
        let next =
            match advance(&mut evaluator, &mut here, &mut history, slow_steps == 2, settings)? {
                Ok(next) => next,
                Err(exit) => {
                    (outcome.exit, outcome.evaluations) = (exit, evaluator.evaluations);
                    break;
                }
            };
        history.update(&here, &next);
        let small_step = is_small(&(&next.x - &here.x), &next.x, settings.tol_x);
        let small_change = here.value - next.value <= 0.01 * settings.tol_fun * next.value.abs();
        slow_steps = if small_step || small_change { slow_steps + 1 } else { 0 };
        here = next;
        let exit = match () {
            _ if here.value < floor => Exit::Unbounded,
            _ if here
                .gradient
                .iter()
                .zip(&here.x)
                .all(|(slope, x)| slope.abs() * x.abs().max(1.0) <= gradient_tolerance) =>
            {
                Exit::Converged
            }
            _ if slow_steps < 3 => Exit::OutOfBudget,
            _ if small_step => Exit::SmallStep,
            _ => Exit::SmallChange,
        };
        let x = here.x.clone();
        let iterations = outcome.iterations + 1;
        outcome =
            Outcome { x, value: here.value, exit, iterations, evaluations: evaluator.evaluations };
    }
    Ok((outcome, here.gradient))
}

fn is_small(step: &Vector, x: &Vector, tolerance: f64) -> bool {
    step.iter().zip(x).all(|(step, x)| step.abs() <= tolerance * (x.abs() + tolerance))
}

/// Finds a lower point by line search. If that fails, it retries with central differences and a
/// long step, and then with the L-BFGS history cleared.
fn advance(
    evaluator: &mut Evaluator,
    here: &mut Point,
    history: &mut History,
    mut long_step: bool,
    settings: &Settings,
) -> Result<Result<Point, Exit>> {
    loop {
        if long_step
            && evaluator.uses_finite_differences
            && !std::mem::replace(&mut evaluator.differences.central, true)
        {
            *here = evaluator.with_gradient(here.x.clone(), here.value, None)?;
        }
        let direction = history.direction(here, long_step);
        if here.gradient.dot(&direction) < 0.0
            && let Some(next) = search(evaluator, here, &direction)?
        {
            return Ok(Ok(next));
        } else if !std::mem::replace(&mut long_step, true) {
            continue;
        }
        let step = history.direction(here, false);
        if here.gradient.amax() <= settings.tol_fun {
            return Ok(Err(Exit::Converged));
        } else if step.amax() <= settings.tol_x.max(1e-8) * here.x.amax().max(1.0) {
            return Ok(Err(Exit::SmallStep));
        } else if here.gradient.dot(&step).abs() <= 1e-12 * here.value.abs() {
            return Ok(Err(Exit::SmallChange));
        } else if std::mem::take(history).0.is_empty() {
            return Ok(Err(Exit::Stalled));
        }
    }
}
