//! Nelder and Mead's simplex search, in Higham's variant.

use super::units::{Scalable, ScaleProbe, Scaling, solve_scaled};
use super::{Exit, Monitor, Outcome, Settings, nan_to_infinity};
use crate::error::Result;
use crate::numeric::Vector;

struct Simplex<'a> {
    objective: &'a mut dyn FnMut(&Vector) -> Result<f64>,
    /// The vertices with their values, the best first.
    vertices: Vec<(f64, Vector)>,
    evaluations: usize,
}

impl Simplex<'_> {
    fn vertex(&mut self, x: Vector) -> Result<(f64, Vector)> {
        self.evaluations += 1;
        Ok((nan_to_infinity((self.objective)(&x)?), x))
    }

    /// The size of the simplex relative to the norm of the best vertex, and the range of the
    /// values.
    fn spread(&self) -> (f64, f64) {
        let (best, x) = &self.vertices[0];
        let size =
            self.vertices.iter().map(|vertex| (&vertex.1 - x).lp_norm(1)).fold(0.0, f64::max);
        (size / x.lp_norm(1).max(1.0), self.vertices[self.vertices.len() - 1].0 - best)
    }

    /// One iteration, which replaces the worst vertex or shrinks towards the best. Returns the name
    /// of the move.
    fn iterate(&mut self) -> Result<&'static str> {
        let last = self.vertices.len() - 1;
        let best = self.vertices[0].0;
        let next_worst = self.vertices[last - 1].0;
        let worst = self.vertices[last].clone();
        let centroid =
            self.vertices[..last].iter().map(|vertex| &vertex.1).sum::<Vector>() / last as f64;
        let reflected = self.vertex(&centroid * 2.0 - &worst.1)?;
        if reflected.0 < next_worst {
            let expanded = if reflected.0 < best {
                Some(self.vertex(&reflected.1 * 2.0 - centroid)?)
            } else {
                None
            };
            let expanded = expanded.filter(|expanded| expanded.0 < best);
            let name = if expanded.is_some() { "expand" } else { "reflect" };
            self.vertices[last] = expanded.unwrap_or(reflected);
            return Ok(name);
        }
        let outer = if reflected.0 < worst.0 { reflected.1 } else { worst.1 };
        let contracted = self.vertex((outer + centroid) / 2.0)?;
        if contracted.0 < next_worst {
            self.vertices[last] = contracted;
            return Ok("contract");
        }
        for k in 1..=last {
            self.vertices[k] = self.vertex((&self.vertices[0].1 + &self.vertices[k].1) / 2.0)?;
        }
        Ok("shrink")
    }
}

struct Problem<'a>(&'a mut dyn FnMut(&Vector) -> Result<f64>);

impl Scalable for Problem<'_> {
    type Extra = (f64, f64);

    fn estimate_scaling(
        &mut self,
        x: &Vector,
        unmoved: &[usize],
        evaluations: &mut usize,
    ) -> Result<Scaling> {
        // The simplex adapts to moderate scales by itself.
        if unmoved.is_empty() && x.iter().all(|&x| x == 0.0 || (1e-3..1e5).contains(&x.abs())) {
            return Ok(Scaling::identity(x.len()));
        }
        let function = &mut |x: &Vector| {
            *evaluations += 1;
            Ok(Vector::from_element(1, self.0(x)?))
        };
        ScaleProbe { function, bounds: None, by_component: false }.units(x, unmoved)
    }

    fn solve(
        &mut self,
        units: &Scaling,
        start: Vector,
        settings: &Settings,
        monitor: Monitor,
    ) -> Result<(Outcome, (f64, f64))> {
        search(&mut |z| self.0(&units.to_original(z.as_slice())), start, settings, monitor)
    }
}

/// Minimises the objective. Also returns the final size of the simplex and the range of its values.
pub fn nelder_mead(
    objective: &mut dyn FnMut(&Vector) -> Result<f64>,
    start: Vector,
    settings: &Settings,
    monitor: Monitor,
) -> Result<(Outcome, (f64, f64))> {
    let (outcome, spread, _) = solve_scaled(&mut Problem(objective), start, settings, monitor)?;
    Ok((outcome, spread))
}

fn search(
    objective: &mut dyn FnMut(&Vector) -> Result<f64>,
    start: Vector,
    settings: &Settings,
    monitor: Monitor,
) -> Result<(Outcome, (f64, f64))> {
    let mut simplex = Simplex { objective, vertices: Vec::new(), evaluations: 0 };
    // The initial simplex is regular, with edges as long as the largest element of the start, or 1.
    let order = start.len() as f64;
    let unit = start.amax().max(1.0) / (order * std::f64::consts::SQRT_2);
    let across = (order + 1.0).sqrt() - 1.0;
    for k in 0..=start.len() {
        let offset = |i: usize| {
            if k == 0 { 0.0 } else { unit * if i + 1 == k { across + order } else { across } }
        };
        let vertex = simplex.vertex(start.map_with_location(|i, _, x| x + offset(i)))?;
        simplex.vertices.push(vertex);
    }
    let mut iterations = 0;
    let mut procedure = "initial";
    loop {
        simplex.vertices.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (value, x) = simplex.vertices[0].clone();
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
        procedure = simplex.iterate()?;
        iterations += 1;
    }
}
