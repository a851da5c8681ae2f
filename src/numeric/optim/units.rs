//! The units in which a nonlinear solver sees its variables.
//!
//! The solvers' steps and tolerances suit variables that matter on a scale near 1. A time constant
//! in picoseconds or a peak at a Unix time does not, so such a variable is first scaled and
//! shifted. Its unit is found by probing how far it must move before the function bends.

use super::{Exit, Monitor, Outcome, Progress, Settings};
use crate::error::Result;
use crate::numeric::Vector;
use crate::numeric::differences::Differences;
use crate::numeric::linalg::power_of_two;

/// Variables between these sizes are taken as they are.
const SMALL: f64 = 1e-3;
const LARGE: f64 = 1e3;
/// A variable whose unit is this many times too small barely registers in a finite difference.
const HUGE: f64 = 1e5;
/// The factor between one probing step and the next.
const STRIDE: f64 = 16.0;
/// With more variables than this, probing would cost far more than derivatives that are supplied.
pub(super) const FEW_VARIABLES: usize = 10;

/// `x = origin + length .* z`, where the caller has `x` and the solver `z`.
pub struct Units {
    origin: Vector,
    pub(super) length: Vector,
}

impl Units {
    pub(super) fn plain(len: usize) -> Self {
        Self { origin: Vector::zeros(len), length: Vector::from_element(len, 1.0) }
    }

    pub(super) fn inward(&self, x: &Vector) -> Vector {
        (x - &self.origin).component_div(&self.length)
    }

    pub(super) fn outward(&self, z: &[f64]) -> Vector {
        Vector::from_fn(z.len(), |j, _| self.origin[j] + self.length[j] * z[j])
    }

    /// The caller's finite differences, for `z`.
    pub(super) fn differences(&self, given: &Differences) -> Differences {
        let typical = given.typical.iter().zip(&self.length);
        Differences {
            central: given.central,
            typical: typical
                .map(|(size, length)| (size / length).abs().min(size.abs().max(1.0)))
                .collect(),
            offsets: self.origin.component_div(&self.length).data.into(),
        }
    }

    /// Whether a variable has left the range for which its unit was chosen.
    fn are_outgrown(&self, z: &Vector) -> bool {
        (0..z.len()).any(|j| match self.length[j] {
            1.0 => false,
            ..1.0 => z[j].abs() > 100.0,
            _ => self.origin[j] == 0.0 && z[j].abs() < 0.01,
        })
    }
}

/// Probes a function around a point to find the units of its variables.
pub(super) struct Survey<'a> {
    pub function: &'a mut dyn FnMut(&Vector) -> Result<Vector>,
    pub bounds: Option<[&'a Vector; 2]>,
    /// Whether each value has units of its own, as an objective and its constraints have.
    pub by_component: bool,
}

/// The first and the second difference of each value along one variable.
struct Response {
    first: Vector,
    second: Vector,
}

impl Response {
    /// Whether a value bends by enough to matter beside its size. NaN and Inf count as bending.
    fn bends(&self, sizes: &Vector) -> bool {
        let is_straight = |i: usize| self.second[i] <= (0.1 * self.first[i]).max(1e-4 * sizes[i]);
        !(0..sizes.len()).all(|i| is_straight(i) && self.first[i].is_finite())
    }
}

impl Survey<'_> {
    /// `idle` lists the variables that a solver has already failed to move.
    pub fn units(&mut self, x: &Vector, idle: &[usize]) -> Result<Units> {
        let mut units = Units::plain(x.len());
        let unusual: Vec<usize> = (0..x.len())
            .filter(|&j| !(SMALL..=LARGE).contains(&x[j].abs()) && x[j].is_finite())
            .filter(|&j| self.room(x, j) != 0.0)
            .collect();
        if unusual.is_empty() && idle.is_empty() {
            return Ok(units);
        }
        let here = (self.function)(x)?;
        if here.iter().any(|value| !value.is_finite()) {
            return Ok(units);
        }
        let values = self.sizes(&here);
        let terms = self.term_sizes(x, &here)?;
        for j in unusual {
            let size = x[j].abs();
            if size < SMALL {
                let length = self.small_length(x, &here, j, &terms)?.min(self.room(x, j).abs());
                units.length[j] =
                    if (SMALL..=LARGE).contains(&length) { 1.0 } else { power_of_two(length) };
                continue;
            }
            let floor = 1e-11 * size;
            let length = self.shortest_bend(x, &here, j, &values, [floor, size / STRIDE])?;
            match length.filter(|&length| length < size / 64.0).map(power_of_two) {
                Some(length) => (units.origin[j], units.length[j]) = (x[j] - length, length),
                None => units.length[j] = power_of_two(size),
            }
        }
        for &j in idle {
            let length = self.first_felt_step(x, &here, j, &terms)?;
            if length > HUGE * units.length[j] {
                (units.origin[j], units.length[j]) = (0.0, power_of_two(length));
            }
        }
        Ok(units)
    }

    /// How far variable `j` may go: away from zero, unless its bounds leave more room the other
    /// way.
    fn room(&self, x: &Vector, j: usize) -> f64 {
        let [down, up] = self.bounds.map_or([f64::NEG_INFINITY, f64::INFINITY], |bounds| {
            bounds.map(|bound| bound[j] - x[j])
        });
        if up > -down || (up == -down && x[j] >= 0.0) { up } else { down }
    }

    fn sizes(&self, values: &Vector) -> Vector {
        if self.by_component { values.abs() } else { Vector::from_element(1, values.norm()) }
    }

    /// The size of the terms that make up each value. A value near zero may hide large ones.
    fn term_sizes(&mut self, x: &Vector, here: &Vector) -> Result<Vector> {
        const SHARE: f64 = 1e-3;
        let nudged = x.map_with_location(|j, _, value| {
            let room = self.room(x, j);
            let step = if value.abs() > LARGE { 0.0 } else { SHARE * value.abs() };
            value + step.min(room.abs()).copysign(room)
        });
        let there = if nudged == *x { here.clone() } else { (self.function)(&nudged)? };
        let change = if there.len() == here.len() { there - here } else { here * 0.0 };
        Ok(self.sizes(here).zip_map(&self.sizes(&change), |size, change| size.max(change / SHARE)))
    }

    fn response(&mut self, x: &Vector, here: &Vector, j: usize, step: f64) -> Result<Response> {
        let room = self.room(x, j);
        let step = step.min(room.abs() / 2.0).copysign(room);
        let mut rise = |times: f64| {
            let mut probe = x.clone();
            probe[j] += times * step;
            let there = (self.function)(&probe)?;
            Ok::<_, crate::error::Error>(if there.len() == here.len() {
                there - here
            } else {
                here * 0.0
            })
        };
        let near = rise(1.0)?;
        let far = rise(2.0)?;
        Ok(Response { second: self.sizes(&(far - &near * 2.0)), first: self.sizes(&near) })
    }

    /// Shrinks the step through `range` for as long as the function bends, and gives the last step
    /// at which it did. `None` if it does at none, or at all.
    fn shortest_bend(
        &mut self,
        x: &Vector,
        here: &Vector,
        j: usize,
        sizes: &Vector,
        [floor, ceiling]: [f64; 2],
    ) -> Result<Option<f64>> {
        let mut step = ceiling.min(self.room(x, j).abs() / 2.0);
        let mut bent = (step < ceiling).then_some(2.0 * step);
        while step > floor {
            if !self.response(x, here, j, step)?.bends(sizes) {
                return Ok(bent);
            }
            bent = Some(step);
            step /= STRIDE;
        }
        Ok(None)
    }

    /// The unit of a variable that starts at or near zero, where its size may tell nothing.
    fn small_length(&mut self, x: &Vector, here: &Vector, j: usize, sizes: &Vector) -> Result<f64> {
        let size = x[j].abs();
        let response = self.response(x, here, j, SMALL)?;
        if response.bends(sizes) {
            let floor = if size == 0.0 { 1e-40 } else { size / STRIDE / STRIDE };
            let bend = self.shortest_bend(x, here, j, sizes, [floor, SMALL])?;
            return Ok(bend.map_or(if size == 0.0 { 1.0 } else { size }, |bend| bend.max(size)));
        }
        // The function is straight. This step would change by its whole size each value that moves.
        let moving = sizes.iter().zip(&response.first).filter(|(_, change)| **change > 0.0);
        let reaches: Vec<f64> = moving.map(|(size, change)| SMALL * size / change).collect();
        let longest = reaches.iter().copied().fold(0.0, f64::max);
        let shortest = reaches.iter().copied().fold(longest, f64::min);
        if self.by_component && longest > 0.0 && longest < SMALL {
            return Ok(longest.max(size));
        }
        // A variable that barely matters may be in huge units, or only start at a flat spot.
        if shortest > 10.0 * HUGE { self.first_felt_step(x, here, j, sizes) } else { Ok(1.0) }
    }

    /// Grows a step until the function bends or changes by a hundredth. 1 if it never does.
    fn first_felt_step(
        &mut self,
        x: &Vector,
        here: &Vector,
        j: usize,
        sizes: &Vector,
    ) -> Result<f64> {
        let mut step = x[j].abs().max(1.0);
        while step < self.room(x, j).abs().min(1e32) {
            let response = self.response(x, here, j, step)?;
            let has_changed =
                response.first.iter().zip(sizes).any(|(change, size)| *change > 1e-2 * size);
            if has_changed || response.bends(sizes) {
                return Ok(step);
            }
            step *= STRIDE;
        }
        Ok(1.0)
    }
}

/// A problem that can be solved in any units.
pub(super) trait Scalable {
    /// What the solver gives beside its outcome, in the caller's units.
    type Extra;

    /// As [`Survey::units`]. Adds its calls of the function to `evaluations`.
    fn survey(&mut self, x: &Vector, idle: &[usize], evaluations: &mut usize) -> Result<Units>;

    /// `start`, the monitor's points and the outcome's point are all in `units`.
    fn solve(
        &mut self,
        units: &Units,
        start: Vector,
        settings: &Settings,
        monitor: Monitor,
    ) -> Result<(Outcome, Self::Extra)>;
}

/// Solves in the units that suit the start, and goes on in others if the solution outgrows them.
pub(super) fn solve_in_units<P: Scalable>(
    problem: &mut P,
    mut x: Vector,
    settings: &Settings,
    monitor: Monitor,
) -> Result<(Outcome, P::Extra, Units)> {
    let mut restarts_left = 6;
    let mut iterations = 0;
    let mut evaluations = 0;
    let mut has_checked_idle = x.len() > FEW_VARIABLES;
    let mut units = problem.survey(&x, &[], &mut evaluations)?;
    loop {
        let start = units.inward(&x);
        let left = Settings {
            max_iterations: settings.max_iterations.saturating_sub(iterations),
            max_evaluations: settings.max_evaluations.saturating_sub(evaluations),
            ..*settings
        };
        let (outcome, extra) = problem.solve(&units, start.clone(), &left, &mut |now| {
            if iterations > 0 && now.iteration == 0 {
                return Ok(false);
            }
            monitor(&Progress {
                x: units.outward(now.x).as_slice(),
                iteration: iterations + now.iteration,
                evaluations: evaluations + now.evaluations,
                ..*now
            })
        })?;
        x = units.outward(outcome.x.as_slice());
        iterations += outcome.iterations;
        evaluations += outcome.evaluations;
        let is_cut_short =
            matches!(outcome.exit, Exit::Stopped | Exit::OutOfBudget | Exit::Unbounded);
        let next = if is_cut_short || restarts_left == 0 {
            None
        } else if units.are_outgrown(&outcome.x) {
            Some(problem.survey(&x, &[], &mut evaluations)?)
        } else if !std::mem::replace(&mut has_checked_idle, true) {
            // A variable that has not moved may be at its best, or its slope may be lost in
            // rounding.
            let idle =
                Vec::from_iter((0..x.len()).filter(|&j| (outcome.x[j] - start[j]).abs() < 1e-6));
            let found = (!idle.is_empty())
                .then(|| problem.survey(&x, &idle, &mut evaluations))
                .transpose()?;
            found.filter(|found| idle.iter().any(|&j| found.length[j] > HUGE * units.length[j]))
        } else {
            None
        };
        let Some(next) = next else {
            return Ok((Outcome { x, iterations, evaluations, ..outcome }, extra, units));
        };
        (units, restarts_left) = (next, restarts_left - 1);
    }
}
