//! Shampine and Reichelt's modified Rosenbrock pair of orders two and three, for stiff problems.

use std::f64::consts::SQRT_2;

use nalgebra::DMatrix;

use super::{Control, Function, Knot, March, Stepper, estimate_jacobian, solve};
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
    march: March,
    stages: [Vector; 2],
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
        Ok(Self { f, jacobian, mass, march: March::new(f, span, y, control, ORDER)?, stages })
    }
}

impl Stepper for Rosenbrock<'_> {
    fn advance(&mut self, end: f64) -> Result<Option<(f64, Vector)>> {
        let Self { f, jacobian, mass, march, stages } = self;
        let mass = &*mass;
        let now = &march.current;
        let jacobian = match jacobian {
            Some(jacobian) => jacobian(now.t, &now.y)?,
            None => estimate_jacobian(&|y| f(now.t, y), &now.y, &march.control)?,
        };
        march.advance(end, |March { control, current: Knot { t, y, slope }, .. }, end| {
            let step = end - t;
            let nudge =
                (f64::EPSILON.sqrt() * t.abs().max(end.abs())).min(step.abs()).copysign(step);
            let drift = (f(t + nudge, y)? - slope) * (step * GAMMA / nudge);
            let lu = Lu::new(&(mass - &jacobian * (step * GAMMA)));
            let k1 = solve(&lu, slope + &drift);
            let middle = f(t + step / 2.0, &(y + &k1 * (step / 2.0)))?;
            let k2 = solve(&lu, &middle - mass * &k1) + &k1;
            let mut new_y = y + &k2 * step;
            let new_slope = f(end, &new_y)?;
            let lag = (mass * &k2 - middle) * (6.0 + SQRT_2) + (mass * &k1 - slope) * 2.0;
            let k3 = solve(&lu, &new_slope - lag + drift);
            let error = control.weigh(&((&k1 - &k2 * 2.0 + k3) * (step / 6.0)), y, &new_y);
            *stages = [k1, k2];
            let slope = if control.clamp(&mut new_y) { f(end, &new_y)? } else { new_slope };
            Ok((Knot { t: end, y: new_y, slope }, error))
        })
    }

    fn interpolate(&self, t: f64) -> Vector {
        let March { previous, current, control, .. } = &self.march;
        let step = current.t - previous.t;
        let s = (t - previous.t) / step;
        let blend = &self.stages[0] * (1.0 - s) + &self.stages[1] * (s - 2.0 * GAMMA);
        let mut y = &previous.y + blend * (step * s / (1.0 - 2.0 * GAMMA));
        control.clamp(&mut y);
        y
    }

    fn rejections(&self) -> usize {
        self.march.rejections
    }
}
