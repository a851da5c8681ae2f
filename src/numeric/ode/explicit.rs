//! Embedded Runge-Kutta pairs, for problems that are not stiff.

use super::{ErrorControl, Function, SolutionPoint, StepController, Stepper};
use crate::error::Result;
use crate::numeric::Vector;

/// The Butcher tableau of an embedded pair whose last stage is the first stage of the next step
/// (FSAL).
pub struct Tableau {
    order: i32,
    /// The node and the coefficients of each stage after the first.
    stages: &'static [(f64, &'static [f64])],
    error: &'static [f64],
    /// The weights that give the solution at the middle of the step, for dense output of degree
    /// four.
    midpoint: Option<&'static [f64]>,
}

pub const DORMAND_PRINCE: Tableau = Tableau {
    order: 5,
    stages: &[
        (0.2, &[0.2]),
        (0.3, &[3.0 / 40.0, 9.0 / 40.0]),
        (0.8, &[44.0 / 45.0, -56.0 / 15.0, 32.0 / 9.0]),
        (8.0 / 9.0, &[19372.0 / 6561.0, -25360.0 / 2187.0, 64448.0 / 6561.0, -212.0 / 729.0]),
        (1.0, &[9017.0 / 3168.0, -355.0 / 33.0, 46732.0 / 5247.0, 49.0 / 176.0, -5103.0 / 18656.0]),
        (1.0, &[35.0 / 384.0, 0.0, 500.0 / 1113.0, 125.0 / 192.0, -2187.0 / 6784.0, 11.0 / 84.0]),
    ],
    error: &[
        71.0 / 57600.0,
        0.0,
        -71.0 / 16695.0,
        71.0 / 1920.0,
        -17253.0 / 339200.0,
        22.0 / 525.0,
        -1.0 / 40.0,
    ],
    midpoint: Some(&[
        6025192743.0 / 60171106304.0,
        0.0,
        51252292925.0 / 130801643196.0,
        -2691868925.0 / 90256659456.0,
        187940372067.0 / 3189068634112.0,
        -1776094331.0 / 39487288512.0,
        11237099.0 / 470086768.0,
    ]),
};

pub const BOGACKI_SHAMPINE: Tableau = Tableau {
    order: 3,
    stages: &[(0.5, &[0.5]), (0.75, &[0.0, 0.75]), (1.0, &[2.0 / 9.0, 1.0 / 3.0, 4.0 / 9.0])],
    error: &[-5.0 / 72.0, 1.0 / 12.0, 1.0 / 9.0, -1.0 / 8.0],
    midpoint: None,
};

pub struct RungeKutta<'a> {
    tableau: &'static Tableau,
    f: Function<'a>,
    controller: StepController,
    slopes: Vec<Vector>,
}

impl<'a> RungeKutta<'a> {
    pub fn new(
        tableau: &'static Tableau,
        f: Function<'a>,
        span: [f64; 2],
        y: Vector,
        control: ErrorControl,
    ) -> Result<Self> {
        Ok(Self {
            tableau,
            f,
            controller: StepController::new(f, span, y, control, tableau.order)?,
            slopes: Vec::new(),
        })
    }
}

fn combine(slopes: &[Vector], mut base: Vector, step: f64, weights: &[f64]) -> Vector {
    for (slope, weight) in slopes.iter().zip(weights) {
        base.axpy(step * weight, slope, 1.0);
    }
    base
}

impl Stepper for RungeKutta<'_> {
    fn advance(&mut self, end: f64) -> Result<Option<(f64, Vector)>> {
        let Self { tableau, f, controller, slopes } = self;
        controller.advance(end, |StepController { control, current, .. }, t| {
            let step = t - current.t;
            slopes.clear();
            slopes.push(current.slope.clone());
            let mut y = Vector::zeros(0);
            for &(fraction, weights) in tableau.stages {
                y = combine(slopes, current.y.clone(), step, weights);
                slopes.push(f(current.t + fraction * step, &y)?);
            }
            let error = control.error_norm(
                &combine(slopes, Vector::zeros(y.len()), step, tableau.error),
                &current.y,
                &y,
            );
            let slope =
                if control.clamp(&mut y) { f(t, &y)? } else { slopes[slopes.len() - 1].clone() };
            Ok((SolutionPoint { t, y, slope }, error))
        })
    }

    /// Cubic Hermite interpolation, with a quartic correction through the midpoint if the tableau
    /// gives one.
    fn interpolate(&self, t: f64) -> Vector {
        let from = &self.controller.previous;
        let to = &self.controller.current;
        let step = to.t - from.t;
        let cubic = |s: f64| {
            let bulge = (&from.slope * (1.0 - s) - &to.slope * s) * (step * s * (1.0 - s));
            from.y.lerp(&to.y, s * s * (3.0 - 2.0 * s)) + bulge
        };
        let s = (t - from.t) / step;
        let mut y = cubic(s);
        if let Some(weights) = self.tableau.midpoint {
            y += (combine(&self.slopes, from.y.clone(), step, weights) - cubic(0.5))
                * (4.0 * s * (1.0 - s)).powi(2);
        }
        self.controller.control.clamp(&mut y);
        y
    }

    fn rejections(&self) -> usize {
        self.controller.rejections
    }
}
