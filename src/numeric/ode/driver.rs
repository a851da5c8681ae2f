//! The integration loop, which produces the output points, locates events and calls the output
//! function.

use super::{DenseOutput, ErrorControl, Function, Stepper, TINY_STATE, component_scales};
use crate::error::{Result, bail};
use crate::limits;
use crate::numeric::Vector;

/// What an event function returns, an element for each event.
pub struct EventValues {
    pub values: Vec<f64>,
    pub terminal: Vec<bool>,
    /// Positive to see only rising crossings, negative for falling ones, zero for both.
    pub direction: Vec<f64>,
}

pub struct Event {
    pub t: f64,
    pub y: Vector,
    pub index: usize,
}

pub struct Output<'a> {
    /// The time span. With two times, `refine` points are output for each step. With more, the
    /// output is at those times.
    pub times: &'a [f64],
    pub refine: usize,
    pub max_steps: usize,
    /// Whether to keep the dense output, for evaluating the solution at any time later.
    pub is_dense: bool,
    pub events: Option<Function<'a, EventValues>>,
    /// Called with each output point. Returns whether to stop.
    pub output_function: Option<Function<'a, bool>>,
}

#[derive(Default)]
pub struct Trajectory {
    pub times: Vec<f64>,
    /// The state at each time, one after another.
    pub states: Vec<f64>,
    /// The largest magnitude of each component over all the steps.
    peaks: Vector,
    pub events: Vec<Event>,
    pub steps: usize,
    /// The number of attempts that failed the error test.
    pub rejections: usize,
    pub dense: DenseOutput,
    /// The time at which the step size became too small or the step limit was reached, if either
    /// happened.
    pub failed_at: Option<f64>,
}

impl Trajectory {
    fn record(&mut self, t: f64, y: &Vector) -> Result<()> {
        limits::try_reserve(&mut self.states, y.len())?;
        limits::try_reserve(&mut self.times, 1)?;
        self.times.push(t);
        self.states.extend(y);
        Ok(())
    }
}

/// Solves the problem, and solves it again with finer default tolerances if the solution or some of
/// its components stay tiny. This finds the scale of a component that starts at zero. `attempt`
/// takes a limit on the steps.
pub fn solve_with_scaled_tolerance(
    mut control: ErrorControl,
    mut attempt: impl FnMut(ErrorControl, usize) -> Result<Trajectory>,
) -> Result<Trajectory> {
    let mut path = attempt(control.clone(), usize::MAX)?;
    for _ in 0..4 {
        let finer = control.clone().for_scales(&component_scales(&path.peaks, TINY_STATE));
        if finer.absolute.iter().zip(&control.absolute).all(|(new, old)| 10.0 * new >= *old) {
            break;
        }
        // A solution that is only rounding noise could take any number of steps.
        let refined = attempt(finer.clone(), 10_000 + 100 * path.steps)?;
        if refined.failed_at.is_some() {
            break;
        }
        path = refined;
        control = finer;
    }
    Ok(path)
}

/// Integrates over the time span. With `at_times`, output is at `output.times` even if there are
/// only two.
pub fn integrate(
    stepper: &mut dyn Stepper,
    start: &Vector,
    output: &Output,
    at_times: bool,
) -> Result<Trajectory> {
    let mut t = output.times[0];
    let end = output.times[output.times.len() - 1];
    let direction = (end - t).signum();
    let mut path = Trajectory { peaks: start.abs(), ..Trajectory::default() };
    let mut signs = output.events.map(|events| events(t, start)).transpose()?;
    let mut pending = output.times;
    while pending.first() == Some(&t) {
        path.record(t, start)?;
        pending = &pending[1..];
    }
    while t != end {
        limits::check_interrupt()?;
        let step = if path.steps < output.max_steps { stepper.advance(end)? } else { None };
        path.rejections = stepper.rejections();
        let Some((reached, y)) = step else {
            path.failed_at = Some(t);
            break;
        };
        path.steps += 1;
        path.peaks.zip_apply(&y, |peak, y| *peak = peak.max(y.abs()));
        let mut halt = None;
        if let (Some(events), Some(before)) = (output.events, &mut signs) {
            let after = events(reached, &y)?;
            halt =
                locate_events(stepper, events, (t, before), (reached, &after), &mut path.events)?;
            *before = after;
        }
        let stop = halt.unwrap_or(reached);
        if output.is_dense {
            path.dense.add_step(t, stop, |time| stepper.interpolate(time))?;
        }
        let times: Vec<f64> = if at_times || output.times.len() > 2 {
            let (due, later) =
                pending.split_at(pending.partition_point(|&time| (time - stop) * direction <= 0.0));
            pending = later;
            due.iter().copied().chain(halt.filter(|halt| due.last() != Some(halt))).collect()
        } else {
            (1..output.refine)
                .map(|k| t + (stop - t) * k as f64 / output.refine as f64)
                .chain([stop])
                .collect()
        };
        for time in times {
            let state = if time == reached { y.clone() } else { stepper.interpolate(time) };
            path.record(time, &state)?;
            if output
                .output_function
                .map_or(Ok(false), |output_function| output_function(time, &state))?
            {
                return Ok(path);
            }
        }
        t = if halt.is_some() { end } else { reached };
    }
    Ok(path)
}

/// Locates by bisection the zero crossings within one step, and adds them to `found` in order.
/// Returns the time of the first terminal event.
fn locate_events(
    stepper: &dyn Stepper,
    events: Function<EventValues>,
    (from, before): (f64, &EventValues),
    (to, after): (f64, &EventValues),
    found: &mut Vec<Event>,
) -> Result<Option<f64>> {
    let count = before.values.len();
    if [after.values.len(), after.terminal.len(), after.direction.len()] != [count; 3] {
        bail!("the event function must return three vectors of one fixed length");
    }
    let mut crossings = Vec::new();
    for index in 0..count {
        let side = before.values[index];
        let last = after.values[index];
        let has_crossed =
            |value: f64| if side == 0.0 { value.abs() > 0.0 } else { value * side.signum() <= 0.0 };
        if !has_crossed(last) || after.direction[index] * (last - side) < 0.0 {
            continue;
        }
        let mut early = from;
        let mut late = to;
        for _ in 0..48 {
            let middle = early.midpoint(late);
            let value = events(middle, &stepper.interpolate(middle))?.values.get(index).copied();
            *(if value.is_some_and(has_crossed) { &mut late } else { &mut early }) = middle;
        }
        // A value that starts at zero triggers an event only if it jumps, as a logical condition
        // does when it becomes true.
        if side == 0.0
            && (early == from
                || events(late, &stepper.interpolate(late))?.values.get(index) != Some(&last))
        {
            continue;
        }
        crossings.push(Event { t: late, y: stepper.interpolate(late), index });
    }
    crossings.sort_by(|a, b| (a.t - from).abs().total_cmp(&(b.t - from).abs()));
    let halt = crossings.iter().find(|event| after.terminal[event.index]).map(|event| event.t);
    found.extend(
        crossings
            .into_iter()
            .filter(|event| halt.is_none_or(|halt| (event.t - halt) * (to - from) <= 0.0)),
    );
    Ok(halt)
}
