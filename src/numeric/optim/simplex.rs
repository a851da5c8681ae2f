//! Nelder and Mead's simplex search, in Higham's variant.

use super::units::{Scalable, Survey, Units, solve_in_units};
use super::{Exit, Monitor, Outcome, Settings, or_worst};
use crate::error::Result;
use crate::numeric::Vector;

struct Simplex<'a> {
    objective: &'a mut dyn FnMut(&Vector) -> Result<f64>,
    /// Values with their points, the best first.
    corners: Vec<(f64, Vector)>,
    evaluations: usize,
}

impl Simplex<'_> {
    fn corner(&mut self, x: Vector) -> Result<(f64, Vector)> {
        self.evaluations += 1;
        Ok((or_worst((self.objective)(&x)?), x))
    }

    /// The size relative to the best corner's, and the range of the values.
    fn spread(&self) -> (f64, f64) {
        let (best, x) = &self.corners[0];
        let size = self.corners.iter().map(|corner| (&corner.1 - x).lp_norm(1)).fold(0.0, f64::max);
        (size / x.lp_norm(1).max(1.0), self.corners[self.corners.len() - 1].0 - best)
    }

    /// Replaces the worst corner, or else shrinks towards the best. Returns the name of the move.
    fn improve(&mut self) -> Result<&'static str> {
        let last = self.corners.len() - 1;
        let best = self.corners[0].0;
        let next_worst = self.corners[last - 1].0;
        let worst = self.corners[last].clone();
        let centre =
            self.corners[..last].iter().map(|corner| &corner.1).sum::<Vector>() / last as f64;
        let reflected = self.corner(&centre * 2.0 - &worst.1)?;
        if reflected.0 < next_worst {
            let expanded = if reflected.0 < best {
                Some(self.corner(&reflected.1 * 2.0 - centre)?)
            } else {
                None
            };
            let expanded = expanded.filter(|expanded| expanded.0 < best);
            let name = if expanded.is_some() { "expand" } else { "reflect" };
            self.corners[last] = expanded.unwrap_or(reflected);
            return Ok(name);
        }
        let outer = if reflected.0 < worst.0 { reflected.1 } else { worst.1 };
        let contracted = self.corner((outer + centre) / 2.0)?;
        if contracted.0 < next_worst {
            self.corners[last] = contracted;
            return Ok("contract");
        }
        for k in 1..=last {
            self.corners[k] = self.corner((&self.corners[0].1 + &self.corners[k].1) / 2.0)?;
        }
        Ok("shrink")
    }
}

struct Problem<'a>(&'a mut dyn FnMut(&Vector) -> Result<f64>);

impl Scalable for Problem<'_> {
    type Extra = (f64, f64);

    fn survey(&mut self, x: &Vector, idle: &[usize], evaluations: &mut usize) -> Result<Units> {
        // The simplex adapts to moderate scales by itself.
        if idle.is_empty() && x.iter().all(|&x| x == 0.0 || (1e-3..1e5).contains(&x.abs())) {
            return Ok(Units::plain(x.len()));
        }
        let function = &mut |x: &Vector| {
            *evaluations += 1;
            Ok(Vector::from_element(1, self.0(x)?))
        };
        Survey { function, bounds: None, by_component: false }.units(x, idle)
    }

    fn solve(
        &mut self,
        units: &Units,
        start: Vector,
        settings: &Settings,
        monitor: Monitor,
    ) -> Result<(Outcome, (f64, f64))> {
        search(&mut |z| self.0(&units.outward(z.as_slice())), start, settings, monitor)
    }
}

/// Returns the simplex's last size and range of values too.
pub fn nelder_mead(
    objective: &mut dyn FnMut(&Vector) -> Result<f64>,
    start: Vector,
    settings: &Settings,
    monitor: Monitor,
) -> Result<(Outcome, (f64, f64))> {
    let (outcome, spread, _) = solve_in_units(&mut Problem(objective), start, settings, monitor)?;
    Ok((outcome, spread))
}

fn search(
    objective: &mut dyn FnMut(&Vector) -> Result<f64>,
    start: Vector,
    settings: &Settings,
    monitor: Monitor,
) -> Result<(Outcome, (f64, f64))> {
    let mut simplex = Simplex { objective, corners: Vec::new(), evaluations: 0 };
    // A regular simplex, as large as the start.
    let order = start.len() as f64;
    let unit = start.amax().max(1.0) / (order * std::f64::consts::SQRT_2);
    let across = (order + 1.0).sqrt() - 1.0;
    for k in 0..=start.len() {
        let offset = |i: usize| {
            if k == 0 { 0.0 } else { unit * if i + 1 == k { across + order } else { across } }
        };
        let corner = simplex.corner(start.map_with_location(|i, _, x| x + offset(i)))?;
        simplex.corners.push(corner);
    }
    let mut iterations = 0;
    let mut procedure = "initial";
    loop {
        simplex.corners.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (value, x) = simplex.corners[0].clone();
        let (size, range) = simplex.spread();
        let exit = match () {
            _ if size <= settings.tol_x
                && range <= settings.tol_fun.max(1e-14 * value.abs())
                && value.is_finite() =>
            {
                Exit::Converged
            }
            _ if size == 0.0 || value == f64::NEG_INFINITY => Exit::Stalled,
            _ => Exit::OutOfBudget,
        };
        let mut outcome = Outcome { x, value, exit, iterations, evaluations: simplex.evaluations };
        if outcome.must_stop(settings, monitor, procedure, f64::NAN)? {
            return Ok((outcome, (size, range)));
        }
        procedure = simplex.improve()?;
        iterations += 1;
    }
}
