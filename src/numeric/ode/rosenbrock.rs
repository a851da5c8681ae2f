//! Shampine and Reichelt's modified Rosenbrock pair of orders two and three, for stiff problems.

use std::f64::consts::SQRT_2;

use nalgebra::DMatrix;

use super::{
    ErrorControl, Function, SolutionPoint, StepController, Stepper, estimate_jacobian, solve,
};
use crate::error::Result;
use crate::numeric::Vector;
use crate::numeric::linalg::Lu;

const ORDER: i32 = 2;
const GAMMA: f64 = 1.0 / (2.0 + SQRT_2);

/// Solves `mass * y' = f(t, y)`, with a constant mass matrix.
pub struct Rosenbrock<'a> {
    f: Function<'a>,
    jacobian: Option<Function<'a, DMatrix<f64>>>,
    mass: DMatrix<f64>,
    controller: StepController,
    stages: [Vector; 2],
}

impl<'a> Rosenbrock<'a> {
    pub fn new(
        f: Function<'a>,
        jacobian: Option<Function<'a, DMatrix<f64>>>,
        mass: DMatrix<f64>,
        span: [f64; 2],
        y: Vector,
        control: ErrorControl,
    ) -> Result<Self> {
        let stages = [y.clone(), y.clone()];
        Ok(Self {
            f,
            jacobian,
            mass,
            controller: StepController::new(f, span, y, control, ORDER)?,
            stages,
        })
    }
}

impl Stepper for Rosenbrock<'_> {
    fn advance(&mut self, end: f64) -> Result<Option<(f64, Vector)>> {
        let Self { f, jacobian, mass, controller, stages } = self;
        let mass = &*mass;
        let now = &controller.current;
        let jacobian = match jacobian {
            Some(jacobian) => jacobian(now.t, &now.y)?,
            None => estimate_jacobian(&|y| f(now.t, y), &now.y, &controller.control)?,
        };
        controller.advance(
            end,
            |StepController { control, current: SolutionPoint { t, y, slope }, .. }, end| {
                let step = end - t;
                let time_increment =
                    (f64::EPSILON.sqrt() * t.abs().max(end.abs())).min(step.abs()).copysign(step);
                let time_term =
                    (f(t + time_increment, y)? - slope) * (step * GAMMA / time_increment);
                let lu = Lu::new(&(mass - &jacobian * (step * GAMMA)));
                let k1 = solve(&lu, slope + &time_term);
                let middle = f(t + step / 2.0, &(y + &k1 * (step / 2.0)))?;
                let k2 = solve(&lu, &middle - mass * &k1) + &k1;
                let mut new_y = y + &k2 * step;
                let new_slope = f(end, &new_y)?;
                let lag = (mass * &k2 - middle) * (6.0 + SQRT_2) + (mass * &k1 - slope) * 2.0;
                let k3 = solve(&lu, &new_slope - lag + time_term);
                let error = control.error_norm(&((&k1 - &k2 * 2.0 + k3) * (step / 6.0)), y, &new_y);
                *stages = [k1, k2];
                let slope = if control.clamp(&mut new_y) { f(end, &new_y)? } else { new_slope };
                Ok((SolutionPoint { t: end, y: new_y, slope }, error))
            },
        )
    }

    fn interpolate(&self, t: f64) -> Vector {
        let StepController { previous, current, control, .. } = &self.controller;
        let step = current.t - previous.t;
        let s = (t - previous.t) / step;
        let blend = &self.stages[0] * (1.0 - s) + &self.stages[1] * (s - 2.0 * GAMMA);
        let mut y = &previous.y + blend * (step * s / (1.0 - 2.0 * GAMMA));
        control.clamp(&mut y);
        y
    }

    fn rejections(&self) -> usize {
        self.controller.rejections
    }
}
