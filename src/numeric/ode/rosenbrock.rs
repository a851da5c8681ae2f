//! Shampine and Reichelt's modified Rosenbrock pair of orders two and three, for stiff problems.

use std::f64::consts::SQRT_2;

use nalgebra::DMatrix;

use super::{Control, Function, Knot, Stepper, estimate_jacobian, solve, step_factor};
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
    control: Control,
    previous: Knot,
    current: Knot,
    stages: [Vector; 2],
    step: f64,
    rejections: usize,
}

impl<'a> Rosenbrock<'a> {
    pub fn new(
        f: Function<'a>,
        jacobian: Option<Function<'a, DMatrix<f64>>>,
        mass: DMatrix<f64>,
        span: [f64; 2],
        y: Vector,
        control: Control,
    ) -> Result<Self> {
        let stages = [y.clone(), y.clone()];
        let current = Knot { t: span[0], slope: f(span[0], &y)?, y };
        let step = control.starting_step(f, &current, span[1] - span[0], ORDER)?;
        Ok(Self { f, jacobian, mass, control, previous: current.clone(), current, stages, step, rejections: 0 })
    }

    fn attempt(&mut self, end: f64, jacobian: &DMatrix<f64>) -> Result<(Knot, f64)> {
        let Knot { t, y, slope } = &self.current;
        let step = end - t;
        let nudge = (f64::EPSILON.sqrt() * t.abs().max(end.abs())).min(step.abs()).copysign(step);
        let drift = ((self.f)(t + nudge, y)? - slope) * (step * GAMMA / nudge);
        let lu = Lu::new(&(&self.mass - jacobian * (step * GAMMA)));
        let k1 = solve(&lu, slope + &drift);
        let middle = (self.f)(t + step / 2.0, &(y + &k1 * (step / 2.0)))?;
        let k2 = solve(&lu, &middle - &self.mass * &k1) + &k1;
        let new_y = y + &k2 * step;
        let new_slope = (self.f)(end, &new_y)?;
        let lag = (&self.mass * &k2 - middle) * (6.0 + SQRT_2) + (&self.mass * &k1 - slope) * 2.0;
        let k3 = solve(&lu, &new_slope - lag + drift);
        let error = self.control.weigh(&((&k1 - &k2 * 2.0 + k3) * (step / 6.0)), y, &new_y);
        self.stages = [k1, k2];
        Ok((Knot { t: end, y: new_y, slope: new_slope }, error))
    }
}

impl Stepper for Rosenbrock<'_> {
    fn advance(&mut self, end: f64) -> Result<Option<(f64, Vector)>> {
        let jacobian = match self.jacobian {
            Some(jacobian) => jacobian(self.current.t, &self.current.y)?,
            None => estimate_jacobian(&|y| (self.f)(self.current.t, y), &self.current.y, &self.control)?,
        };
        while let Some(t) = self.control.next_time(self.current.t, self.step, end) {
            let (next, error) = self.attempt(t, &jacobian)?;
            self.step = (t - self.current.t) * step_factor(error, ORDER);
            if error <= 1.0 {
                self.previous = std::mem::replace(&mut self.current, next);
                return Ok(Some((t, self.current.y.clone())));
            }
            self.rejections += 1;
        }
        Ok(None)
    }

    fn interpolate(&self, t: f64) -> Vector {
        let step = self.current.t - self.previous.t;
        let s = (t - self.previous.t) / step;
        let blend = &self.stages[0] * (1.0 - s) + &self.stages[1] * (s - 2.0 * GAMMA);
        &self.previous.y + blend * (step * s / (1.0 - 2.0 * GAMMA))
    }

    fn rejections(&self) -> usize {
        self.rejections
    }
}
