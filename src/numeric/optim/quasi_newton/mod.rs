//! Unconstrained minimisation by BFGS, kept as its recent updates so that large problems fit.

mod line_search;

use std::collections::VecDeque;

use nalgebra::DMatrix;

use self::line_search::search;
use super::units::{FEW_VARIABLES, Scalable, Survey, Units, solve_in_units};
use super::{Exit, Monitor, Outcome, Settings};
use crate::error::{Result, bail};
use crate::numeric::Vector;
use crate::numeric::differences::Differences;

const MEMORY: usize = 60;
/// A value this far below the start's shows that there is no minimum.
const BOTTOMLESS: f64 = -1e30;

/// The value at a point, with the gradient if the function supplies one.
pub type Objective<'a> = &'a mut dyn FnMut(&Vector) -> Result<(f64, Option<Vector>)>;

pub(super) struct Point {
    pub x: Vector,
    pub value: f64,
    pub gradient: Vector,
}

/// Counts the calls, and fills in a missing gradient.
pub(super) struct Sampler<'a> {
    objective: Objective<'a>,
    differences: Differences,
    estimates: bool,
    evaluations: usize,
}

impl Sampler<'_> {
    pub fn sample(&mut self, x: &Vector) -> Result<(f64, Option<Vector>)> {
        self.evaluations += 1;
        (self.objective)(x)
    }

    pub fn complete(&mut self, x: Vector, value: f64, gradient: Option<Vector>) -> Result<Point> {
        self.estimates = gradient.is_none();
        let gradient = match gradient {
            Some(gradient) => gradient,
            None => self.differences.clone().gradient(&mut |x| Ok(self.sample(x)?.0), &x, value)?,
        };
        Ok(Point { x, value, gradient })
    }

    fn point(&mut self, x: Vector) -> Result<Point> {
        let (value, gradient) = self.sample(&x)?;
        self.complete(x, value, gradient)
    }
}

/// Steps, each with the change in gradient that it brought and the inner product of the two.
#[derive(Default)]
struct Curvature(VecDeque<(Vector, Vector, f64)>);

impl Curvature {
    fn learn(&mut self, from: &Point, to: &Point) {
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

    /// The quasi-Newton step. Where nothing has been learnt it takes the gentlest curvature seen so
    /// far; or, if it is `bold`, goes a tenth of the point's own size.
    fn direction(&self, at: &Point, bold: bool) -> Vector {
        let mut direction = -&at.gradient;
        let mut weights = Vec::with_capacity(self.0.len());
        for (step, change, product) in self.0.iter().rev() {
            weights.push(step.dot(&direction) / product);
            direction.axpy(-weights[weights.len() - 1], change, 1.0);
        }
        let learnt = self
            .0
            .iter()
            .map(|(_, change, product)| product / change.norm_squared())
            .fold(0.0, f64::max);
        let stride = 0.1 * at.x.norm().max(1.0) / direction.norm().max(f64::MIN_POSITIVE);
        direction *= if bold || self.0.is_empty() { learnt.max(stride.min(1e300)) } else { learnt };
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
    fn at(&mut self, units: &Units, z: &Vector) -> Result<(f64, Option<Vector>)> {
        let (value, gradient) = (self.objective)(&units.outward(z.as_slice()))?;
        Ok((value, gradient.map(|gradient| gradient.component_mul(&units.length))))
    }

    /// The second derivatives at `x`, by central differences of the gradient.
    fn hessian(&mut self, units: &Units, x: &Vector) -> Result<DMatrix<f64>> {
        let differences = units.differences(&Differences::central());
        let objective = &mut |z: &Vector| self.at(units, z);
        let mut sampler = Sampler {
            objective,
            differences: differences.clone(),
            estimates: false,
            evaluations: 0,
        };
        let z = units.inward(x);
        let here = sampler.point(z.clone())?.gradient;
        let hessian =
            differences.jacobian(&mut |z| Ok(sampler.point(z.clone())?.gradient), &z, &here)?;
        Ok((&hessian + hessian.transpose())
            .component_div(&(&units.length * units.length.transpose()))
            / 2.0)
    }
}

impl Scalable for Problem<'_> {
    type Extra = Vector;

    fn survey(&mut self, x: &Vector, idle: &[usize], evaluations: &mut usize) -> Result<Units> {
        let mut counted = |x: &Vector| {
            *evaluations += 1;
            (self.objective)(x)
        };
        if x.len() > FEW_VARIABLES && counted(x)?.1.is_some() {
            return Ok(Units::plain(x.len()));
        }
        let function = &mut |x: &Vector| Ok(Vector::from_element(1, counted(x)?.0));
        Survey { function, bounds: None, by_component: false }.units(x, idle)
    }

    fn solve(
        &mut self,
        units: &Units,
        start: Vector,
        settings: &Settings,
        monitor: Monitor,
    ) -> Result<(Outcome, Vector)> {
        let differences = units.differences(&self.differences);
        let (outcome, gradient) =
            descend(&mut |z| self.at(units, z), start, settings, differences, monitor)?;
        Ok((outcome, gradient.component_div(&units.length)))
    }
}

/// Returns the gradient at the last point too, and the Hessian if it is wanted.
pub fn minimize(
    objective: Objective,
    start: Vector,
    settings: &Settings,
    differences: Differences,
    want_hessian: bool,
    monitor: Monitor,
) -> Result<(Outcome, Vector, Option<DMatrix<f64>>)> {
    let mut problem = Problem { objective, differences };
    let (outcome, gradient, units) = solve_in_units(&mut problem, start, settings, monitor)?;
    let hessian = want_hessian.then(|| problem.hessian(&units, &outcome.x)).transpose()?;
    Ok((outcome, gradient, hessian))
}

fn descend(
    objective: Objective,
    start: Vector,
    settings: &Settings,
    differences: Differences,
    monitor: Monitor,
) -> Result<(Outcome, Vector)> {
    let mut sampler = Sampler { objective, differences, estimates: false, evaluations: 0 };
    let mut here = sampler.point(start)?;
    if !here.value.is_finite() || here.gradient.iter().any(|slope| !slope.is_finite()) {
        bail!("fminunc: the function or its gradient is NaN or Inf at the starting point");
    }
    let flat = settings.tol_fun * here.gradient.amax().min(1.0);
    let floor = BOTTOMLESS * here.value.abs().max(1.0);
    let mut outcome = Outcome::start(here.x.clone(), here.value, sampler.evaluations);
    let mut curvature = Curvature::default();
    // Badly scaled problems crawl for a step or two on their way, so slow progress has to outlast a
    // bold step.
    let mut slow_steps = 0;
    if here.gradient.amax() == 0.0 {
        outcome.exit = Exit::Converged;
    }
    while !outcome.must_stop(settings, monitor, "quasi-newton", here.gradient.amax())? {
        let next =
            match advance(&mut sampler, &mut here, &mut curvature, slow_steps == 2, settings)? {
                Ok(next) => next,
                Err(exit) => {
                    (outcome.exit, outcome.evaluations) = (exit, sampler.evaluations);
                    break;
                }
            };
        curvature.learn(&here, &next);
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
                .all(|(slope, x)| slope.abs() * x.abs().max(1.0) <= flat) =>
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
            Outcome { x, value: here.value, exit, iterations, evaluations: sampler.evaluations };
    }
    Ok((outcome, here.gradient))
}

fn is_small(step: &Vector, x: &Vector, tolerance: f64) -> bool {
    step.iter().zip(x).all(|(step, x)| step.abs() <= tolerance * (x.abs() + tolerance))
}

/// Finds a lower point. Before it gives up it tries a better gradient, a bold step and a fresh
/// start.
fn advance(
    sampler: &mut Sampler,
    here: &mut Point,
    curvature: &mut Curvature,
    mut bold: bool,
    settings: &Settings,
) -> Result<Result<Point, Exit>> {
    loop {
        if bold && sampler.estimates && !std::mem::replace(&mut sampler.differences.central, true) {
            *here = sampler.complete(here.x.clone(), here.value, None)?;
        }
        let direction = curvature.direction(here, bold);
        if here.gradient.dot(&direction) < 0.0
            && let Some(next) = search(sampler, here, &direction)?
        {
            return Ok(Ok(next));
        } else if !std::mem::replace(&mut bold, true) {
            continue;
        }
        let step = curvature.direction(here, false);
        if here.gradient.amax() <= settings.tol_fun {
            return Ok(Err(Exit::Converged));
        } else if step.amax() <= settings.tol_x.max(1e-8) * here.x.amax().max(1.0) {
            return Ok(Err(Exit::SmallStep));
        } else if here.gradient.dot(&step).abs() <= 1e-12 * here.value.abs() {
            return Ok(Err(Exit::SmallChange));
        } else if std::mem::take(curvature).0.is_empty() {
            return Ok(Err(Exit::Stalled));
        }
    }
}
