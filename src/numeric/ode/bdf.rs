//! Backward differentiation formulas (BDF) of orders one to five, for stiff and implicit problems.

use nalgebra::DMatrix;

use super::{ErrorControl, Function, Stepper, estimate_jacobian, solve};
use crate::error::Result;
use crate::numeric::Vector;
use crate::numeric::differences::Differences;
use crate::numeric::linalg::{Lu, identity};

const HIGHEST_ORDER: usize = 5;
const MAX_NEWTON_ITERATIONS: usize = 4;
/// Local errors accumulate, so each step aims this many times below the tolerance.
const SAFETY_FACTOR: f64 = 8.0;

/// A system `residual(t, y, y') = 0`.
pub trait ImplicitSystem {
    fn residual(&self, t: f64, y: &Vector, slope: &Vector) -> Result<Vector>;

    /// The Jacobians of the residual with respect to `y` and `y'`.
    fn jacobians(
        &self,
        t: f64,
        y: &Vector,
        slope: &Vector,
        control: &ErrorControl,
    ) -> Result<[DMatrix<f64>; 2]> {
        let by_state = estimate_jacobian(&|y| self.residual(t, y, slope), y, control)?;
        let typical = y.iter().map(|y| y.abs().max(1.0)).collect();
        let by_slope = Differences { typical, ..Differences::default() }.jacobian(
            &mut |slope| self.residual(t, y, slope),
            slope,
            &self.residual(t, y, slope)?,
        )?;
        Ok([by_state, by_slope])
    }
}

/// `mass(t, y) * y' = f(t, y)`, where the mass matrix may be singular.
pub struct MassMatrixSystem<'a> {
    pub f: Function<'a>,
    pub jacobian: Option<Function<'a, DMatrix<f64>>>,
    pub mass: Option<Function<'a, DMatrix<f64>>>,
}

impl ImplicitSystem for MassMatrixSystem<'_> {
    fn residual(&self, t: f64, y: &Vector, slope: &Vector) -> Result<Vector> {
        let mass_term = self
            .mass
            .map_or_else(|| Ok(slope.clone()), |mass| mass(t, y).map(|mass| mass * slope))?;
        Ok(mass_term - (self.f)(t, y)?)
    }

    fn jacobians(
        &self,
        t: f64,
        y: &Vector,
        slope: &Vector,
        control: &ErrorControl,
    ) -> Result<[DMatrix<f64>; 2]> {
        let by_state = match self.jacobian {
            Some(jacobian) => -jacobian(t, y)?,
            None => estimate_jacobian(&|y| self.residual(t, y, slope), y, control)?,
        };
        Ok([by_state, self.mass.map_or_else(|| identity(y.len(), y.len()), |mass| mass(t, y))?])
    }
}

pub struct Bdf<'a> {
    system: &'a dyn ImplicitSystem,
    control: ErrorControl,
    t: f64,
    step: f64,
    order: usize,
    max_order: usize,
    /// Backward differences of the solution at spacing `step`, from the zeroth up.
    differences: Vec<Vector>,
    /// The number of steps since the order or the step size changed.
    equal_steps: usize,
    /// The order and the step-size factor chosen for the next step.
    planned: Option<(usize, f64)>,
    jacobians: [DMatrix<f64>; 2],
    newton_matrix: Option<Lu<f64>>,
    rejections: usize,
}

fn harmonic(order: usize) -> f64 {
    (1..=order).map(|k| 1.0 / k as f64).sum()
}

/// The coefficients of Newton's backward interpolation formula, at `s` steps after the newest
/// point.
fn newton_weights(s: f64) -> impl Iterator<Item = f64> {
    (1..).scan(1.0, move |weight, k| {
        Some(std::mem::replace(weight, *weight * (s + f64::from(k - 1)) / f64::from(k)))
    })
}

impl<'a> Bdf<'a> {
    pub fn new(
        system: &'a dyn ImplicitSystem,
        [t, end]: [f64; 2],
        (y, slope): (Vector, Vector),
        max_order: usize,
        control: ErrorControl,
    ) -> Result<Self> {
        let guess = (1e-3 * (end - t).abs().min(1e9)).min(0.5 / control.error_norm(&slope, &y, &y));
        let step = control
            .first_step
            .unwrap_or(guess.max(100.0 * f64::EPSILON * t.abs()))
            .copysign(end - t);
        let jacobians = system.jacobians(t, &y, &slope, &control)?;
        let mut differences = vec![Vector::zeros(y.len()); HIGHEST_ORDER + 3];
        (differences[0], differences[1]) = (y, slope * step);
        Ok(Self {
            system,
            control,
            t,
            step,
            order: 1,
            max_order: max_order.clamp(1, HIGHEST_ORDER),
            differences,
            equal_steps: 0,
            planned: None,
            jacobians,
            newton_matrix: None,
            rejections: 0,
        })
    }

    fn polynomial(&self, s: f64) -> Vector {
        self.differences[..=self.order]
            .iter()
            .zip(newton_weights(s))
            .map(|(term, weight)| term * weight)
            .sum()
    }

    /// Multiplies the step size by `factor`, and interpolates the backward differences to the new
    /// spacing.
    fn change_step_size(&mut self, factor: f64) {
        let mut table: Vec<Vec<f64>> = (0..=self.order)
            .map(|k| newton_weights(-(k as f64) * factor).take(self.order + 1).collect())
            .collect();
        for level in 1..=self.order {
            for k in (level..=self.order).rev() {
                table[k] = table[k - 1]
                    .iter()
                    .zip(&table[k])
                    .map(|(newer, older)| newer - older)
                    .collect();
            }
        }
        for (k, weights) in table.iter().enumerate().skip(1) {
            self.differences[k] = (k..=self.order).map(|j| &self.differences[j] * weights[j]).sum();
        }
        (self.step, self.equal_steps, self.newton_matrix) = (self.step * factor, 0, None);
    }

    fn predict(&self) -> (Vector, Vector) {
        let slope: Vector =
            (1..=self.order).map(|k| &self.differences[k] * (harmonic(k) / self.step)).sum();
        (self.differences[..=self.order].iter().sum(), slope)
    }

    /// Solves the corrector equation by a simplified Newton iteration. Returns the correction to
    /// the prediction, or `None` if the iteration does not converge.
    fn correct(&mut self, t: f64, y: &Vector, slope: &Vector) -> Result<Option<Vector>> {
        let gain = harmonic(self.order) / self.step;
        let lu = self
            .newton_matrix
            .get_or_insert_with(|| Lu::new(&(&self.jacobians[0] + &self.jacobians[1] * gain)));
        let mut correction = Vector::zeros(y.len());
        let mut previous = None;
        for _ in 0..MAX_NEWTON_ITERATIONS {
            let change = solve(
                lu,
                self.system.residual(t, &(y + &correction), &(slope + &correction * gain))?,
            );
            correction -= &change;
            let size = self.control.error_norm(&change, y, y);
            let rate = previous.replace(size).map(|previous| size / previous);
            if size < 1e-4
                || rate.is_some_and(|rate| {
                    rate < 1.0 && size * rate / (1.0 - rate) < 0.03 / SAFETY_FACTOR
                })
            {
                return Ok(Some(correction));
            } else if size.is_infinite() || rate.is_some_and(|rate| rate >= 1.0) {
                break;
            }
        }
        Ok(None)
    }

    /// The step-size factor that would just meet the tolerance at `order`. The backward difference
    /// of the next order estimates the local error.
    fn step_factor_for(&self, order: usize, difference: &Vector, y: &Vector) -> f64 {
        let error = SAFETY_FACTOR * self.control.error_norm(difference, &self.differences[0], y)
            / (order + 1) as f64;
        error.powf(-1.0 / (order + 1) as f64)
    }

    fn accept(&mut self, t: f64, correction: Vector) {
        let order = self.order;
        self.differences[order + 2] = &correction - &self.differences[order + 1];
        self.differences[order + 1] = correction;
        for k in (0..=order).rev() {
            self.differences[k] = &self.differences[k] + &self.differences[k + 1];
        }
        // A `NonNegative` component that has gone negative restarts from zero with no history.
        for &i in &self.control.nonnegative {
            if self.differences[0][i] < 0.0 {
                self.differences.iter_mut().for_each(|difference| difference[i] = 0.0);
            }
        }
        (self.t, self.equal_steps) = (t, self.equal_steps + 1);
        if self.equal_steps > order {
            let orders = (order - 1).max(1)..=(order + 1).min(self.max_order);
            let factors = orders.map(|k| {
                (k, 0.85 * self.step_factor_for(k, &self.differences[k + 1], &self.differences[0]))
            });
            self.planned =
                factors.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(k, factor)| (k, factor.min(10.0)));
        }
    }
}

impl Stepper for Bdf<'_> {
    fn advance(&mut self, end: f64) -> Result<Option<(f64, Vector)>> {
        if let Some((order, factor)) = self.planned.take() {
            self.order = order;
            self.change_step_size(factor);
        }
        let mut has_fresh_jacobian = false;
        while let Some(t) = self.control.next_time(self.t, self.step, end) {
            if t == end || self.step.abs() > self.control.max_step * (1.0 + 1e-6) {
                self.change_step_size((t - self.t) / self.step);
            }
            let (y, slope) = self.predict();
            let factor = match self.correct(t, &y, &slope)? {
                None if !std::mem::replace(&mut has_fresh_jacobian, true) => {
                    let jacobians = self.system.jacobians(t, &y, &slope, &self.control)?;
                    if jacobians.iter().all(crate::numeric::linalg::all_finite) {
                        (self.jacobians, self.newton_matrix) = (jacobians, None);
                    }
                    continue;
                }
                None => 0.3,
                Some(correction) => {
                    let factor = self.step_factor_for(self.order, &correction, &(y + &correction));
                    if factor >= 1.0 {
                        self.accept(t, correction);
                        return Ok(Some((t, self.differences[0].clone())));
                    }
                    (0.85 * factor).max(0.2)
                }
            };
            (self.rejections, has_fresh_jacobian) = (self.rejections + 1, false);
            self.change_step_size(factor);
        }
        Ok(None)
    }

    fn interpolate(&self, t: f64) -> Vector {
        let mut y = self.polynomial((t - self.t) / self.step);
        self.control.clamp(&mut y);
        y
    }

    fn rejections(&self) -> usize {
        self.rejections
    }
}
