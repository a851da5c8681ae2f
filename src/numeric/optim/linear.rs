//! Linear and mixed-integer programs, on microlp.

use std::time::Duration;

use microlp::{ComparisonOp, OptimizationDirection, Problem};
use nalgebra::DMatrix;

use super::Exit;
use crate::error::{Result, bail};
use crate::limits;

/// How long the solver runs between looks at Ctrl-C.
const SLICE: Duration = Duration::from_millis(500);

/// Minimises `cost' * x`, with `a * x` within `row_ranges` and `x` within `ranges`.
pub struct LinearProgram<'a> {
    pub cost: &'a [f64],
    pub a: &'a DMatrix<f64>,
    pub row_ranges: Vec<(f64, f64)>,
    pub ranges: Vec<(f64, f64)>,
    pub integer: Vec<bool>,
}

pub struct LinearSolution {
    pub x: Vec<f64>,
    /// How the minimum moves with each row's bound. Zero for integer programs.
    pub duals: Vec<f64>,
    pub reduced_costs: Vec<f64>,
}

impl LinearProgram<'_> {
    /// The inner error tells why there is no solution.
    pub fn solve(&self) -> Result<Result<LinearSolution, Exit>> {
        if self.ranges.iter().chain(&self.row_ranges).any(|(low, high)| low > high) {
            return Ok(Err(Exit::Infeasible));
        }
        let mut problem = Problem::new(OptimizationDirection::Minimize);
        problem.set_time_limit(SLICE);
        let variables: Vec<_> = (0..self.cost.len())
            .map(|j| {
                let add = if self.integer[j] { Problem::add_integer_var } else { Problem::add_var };
                add(&mut problem, self.cost[j], self.ranges[j])
            })
            .collect();
        let mut constraints = Vec::new();
        for (i, &(low, high)) in self.row_ranges.iter().enumerate() {
            let terms = || {
                variables
                    .iter()
                    .enumerate()
                    .map(|(j, &x)| (x, self.a[(i, j)]))
                    .filter(|term| term.1 != 0.0)
            };
            let sides = [(ComparisonOp::Ge, low), (ComparisonOp::Le, high)];
            let sides = if low == high { &[(ComparisonOp::Eq, low)][..] } else { &sides };
            for &(op, bound) in sides.iter().filter(|side| side.1.is_finite()) {
                constraints.push((i, problem.add_constraint(terms(), op, bound)));
            }
        }
        let mut outcome = problem.solve();
        let solution = loop {
            limits::check_interrupt()?;
            match outcome {
                Ok(done) if done.is_optimal() => break done.into_solution(),
                Ok(paused) => outcome = paused.resume(),
                Err(microlp::Error::Infeasible) => return Ok(Err(Exit::Infeasible)),
                Err(microlp::Error::Unbounded) => return Ok(Err(Exit::Unbounded)),
                Err(error) => bail!("cannot solve the linear program: {error}"),
            }
        };
        let Ok(solution) = solution else { return Ok(Err(Exit::Stalled)) };
        let mut duals = vec![0.0; self.row_ranges.len()];
        constraints
            .into_iter()
            .for_each(|(i, constraint)| duals[i] += solution.dual(constraint).unwrap_or(0.0));
        let value = |(&x, &integer)| {
            if integer { solution.var_value(x).round() } else { solution.var_value(x) }
        };
        Ok(Ok(LinearSolution {
            x: variables.iter().zip(&self.integer).map(value).collect(),
            duals,
            reduced_costs: variables
                .iter()
                .map(|&x| solution.reduced_cost(x).unwrap_or(0.0))
                .collect(),
        }))
    }
}
