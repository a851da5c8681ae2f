//! Linear and mixed-integer programs, on microlp.

use std::time::{Duration, Instant};

use microlp::{ComparisonOp, OptimizationDirection, Problem, SolveOptions};
use nalgebra::DMatrix;

use super::Exit;
use crate::error::{Result, bail};
use crate::limits;
use crate::numeric::linalg::{clear_noise, power_of_two};

/// How long the solver runs between checks for Ctrl-C.
const TIME_SLICE: Duration = Duration::from_millis(100);
/// The limit on nested branches that are made because rounding a solution violates a constraint.
const MAX_BRANCH_DEPTH: usize = 200;

/// Minimises `cost' * x`, with `a * x` within `row_ranges` and `x` within `ranges`.
#[derive(Clone)]
pub struct LinearProgram<'a> {
    pub cost: &'a [f64],
    pub a: &'a DMatrix<f64>,
    pub row_ranges: Vec<(f64, f64)>,
    pub ranges: Vec<(f64, f64)>,
    pub integer: Vec<bool>,
    /// The instant at which the time limit expires.
    pub deadline: Option<Instant>,
}

pub struct LinearSolution {
    pub x: Vec<f64>,
    /// The dual value (shadow price) of each row. They are zero for integer programs.
    pub duals: Vec<f64>,
    pub reduced_costs: Vec<f64>,
}

/// The lower median of the magnitudes that are finite and not zero.
fn median_magnitude(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut sizes: Vec<f64> = values.map(f64::abs).filter(|size| size.is_normal()).collect();
    let middle = sizes.len().checked_sub(1)? / 2;
    Some(*sizes.select_nth_unstable_by(middle, f64::total_cmp).1)
}

/// The scale factor for a quantity of this size: 1 if the size suits the solver's absolute
/// tolerances, and otherwise a power of two near it.
fn unit_of(size: Option<f64>) -> f64 {
    size.filter(|size| !(1e-3..1e7).contains(size)).map_or(1.0, power_of_two)
}

impl LinearProgram<'_> {
    /// Solves the program. The inner error tells why there is no solution.
    pub fn solve(&self) -> Result<Result<LinearSolution, Exit>> {
        LinearProgram { a: &self.matrix_without_noise(), ..self.clone() }.solve_scaled()
    }

    /// The constraint matrix with zeros for rounding noise such as `sin (pi * k)`, which scaling
    /// would otherwise turn into a real constraint.
    fn matrix_without_noise(&self) -> DMatrix<f64> {
        let largest = self.a.iter().chain(self.cost).fold(0.0, |most: f64, x| most.max(x.abs()));
        let mut rows = self.a.transpose();
        let coefficients = rows.as_mut_slice().chunks_mut(self.a.ncols().max(1));
        for (row, &(low, high)) in coefficients.zip(&self.row_ranges) {
            // A row with a tiny right-hand side is a constraint in tiny units.
            if [low, high].iter().all(|&side| side == 0.0 || side.abs() > 1e-8) {
                clear_noise(row, largest);
            }
        }
        rows.transpose()
    }

    /// Scales the variables, the rows and the cost to suit microlp's tolerances, and solves.
    fn solve_scaled(&self) -> Result<Result<LinearSolution, Exit>> {
        let columns = self.variable_units();
        let rows: Vec<f64> = (self.row_ranges.iter().enumerate())
            .map(|(i, &(low, high))| {
                let terms = columns.iter().enumerate().map(|(j, unit)| self.a[(i, j)] * unit);
                unit_of(median_magnitude(terms.chain([low, high])))
            })
            .collect();
        let cost: Vec<f64> =
            self.cost.iter().zip(&columns).map(|(cost, unit)| cost * unit).collect();
        let cost_unit = unit_of(median_magnitude(cost.iter().copied()));
        let divided = |ranges: &[(f64, f64)], units: &[f64]| {
            ranges.iter().zip(units).map(|((low, high), unit)| (low / unit, high / unit)).collect()
        };
        let scaled = LinearProgram {
            cost: &Vec::from_iter(cost.iter().map(|cost| cost / cost_unit)),
            a: &self.a.map_with_location(|i, j, x| x * columns[j] / rows[i]),
            row_ranges: divided(&self.row_ranges, &rows),
            ranges: divided(&self.ranges, &columns),
            integer: self.integer.clone(),
            deadline: self.deadline,
        };
        Ok(scaled.solve_and_round(MAX_BRANCH_DEPTH)?.map(|mut found| {
            found.x.iter_mut().zip(&columns).for_each(|(x, unit)| *x *= unit);
            found.duals.iter_mut().zip(&rows).for_each(|(dual, unit)| *dual *= cost_unit / unit);
            found
                .reduced_costs
                .iter_mut()
                .zip(&columns)
                .for_each(|(cost, unit)| *cost *= cost_unit / unit);
            found
        }))
    }

    /// Estimates the scale of each variable, as the size at which it alone would reach a bound or a
    /// right-hand side. Failing that, it is the size at which the variable would match the other
    /// terms of its rows.
    fn variable_units(&self) -> Vec<f64> {
        let rows = 0..self.a.nrows();
        let direct = |j: usize| {
            let reaches = self.row_ranges.iter().zip(self.a.column(j).data.into_slice());
            let reaches =
                reaches.map(|((low, high), a)| if low.is_finite() { low / a } else { high / a });
            median_magnitude(reaches.chain([self.ranges[j].0, self.ranges[j].1]))
        };
        let sizes: Vec<Option<f64>> = (0..self.cost.len())
            .map(|j| if self.integer[j] { Some(1.0) } else { direct(j) })
            .collect();
        let known_terms = |i: usize| {
            median_magnitude(
                sizes.iter().enumerate().filter_map(|(j, size)| Some(self.a[(i, j)] * (*size)?)),
            )
        };
        let terms: Vec<Option<f64>> = rows.clone().map(known_terms).collect();
        let matching = |j: usize| {
            median_magnitude(rows.clone().filter_map(|i| Some(terms[i]? / self.a[(i, j)])))
        };
        let overall = median_magnitude(sizes.iter().flatten().copied());
        (0..sizes.len()).map(|j| unit_of(sizes[j].or_else(|| matching(j)).or(overall))).collect()
    }

    /// Solves and rounds the integer variables. microlp accepts values within its integrality
    /// tolerance, and with a large coefficient the rounding can violate a constraint. The search
    /// then branches three ways: at the rounded value, below it, and above it.
    fn solve_and_round(&self, depth_left: usize) -> Result<Result<LinearSolution, Exit>> {
        let mut found = match self.solve_with_microlp()? {
            Ok(found) => found,
            failure => return Ok(failure),
        };
        let whole = |j: usize| if self.integer[j] { found.x[j].round() } else { found.x[j] };
        let rounding_effect = |j: usize| {
            (whole(j) - found.x[j]).abs()
                * self.a.column(j).iter().fold(0.0, |most: f64, a| most.max(a.abs()))
        };
        let rounded: Vec<f64> = (0..found.x.len()).map(whole).collect();
        let worst =
            (0..rounded.len()).max_by(|&i, &j| rounding_effect(i).total_cmp(&rounding_effect(j)));
        let Some(j) = worst.filter(|&j| rounding_effect(j) > 0.0 && !self.is_feasible(&rounded))
        else {
            found.x = rounded;
            return Ok(Ok(found));
        };
        if depth_left == 0 {
            return Ok(Err(Exit::Stalled));
        }
        let (low, high) = self.ranges[j];
        let value = |found: &LinearSolution| {
            self.cost.iter().zip(&found.x).map(|(c, x)| c * x).sum::<f64>()
        };
        let mut best = Err(Exit::Infeasible);
        for range in [(rounded[j], rounded[j]), (low, rounded[j] - 1.0), (rounded[j] + 1.0, high)] {
            let mut part = self.clone();
            part.ranges[j] = range;
            match part.solve_and_round(depth_left - 1)? {
                Ok(found) if best.as_ref().is_ok_and(|best| value(best) <= value(&found)) => {}
                Ok(found) => best = Ok(found),
                Err(Exit::Infeasible) => {}
                failure => return Ok(failure),
            }
        }
        Ok(best)
    }

    fn is_feasible(&self, x: &[f64]) -> bool {
        self.row_ranges.iter().enumerate().all(|(i, (low, high))| {
            let terms = x.iter().enumerate().map(|(j, x)| self.a[(i, j)] * x);
            let slack = 1e-6 + 1e-12 * terms.clone().map(f64::abs).sum::<f64>();
            (low - slack..=high + slack).contains(&terms.sum())
        })
    }

    /// Calls microlp, whose integer variables are integral only within its tolerance.
    fn solve_with_microlp(&self) -> Result<Result<LinearSolution, Exit>> {
        let is_empty = |&(low, high): &(f64, f64)| {
            low > high || low == f64::INFINITY || high == f64::NEG_INFINITY
        };
        if self.ranges.iter().chain(&self.row_ranges).any(is_empty) {
            return Ok(Err(Exit::Infeasible));
        }
        let mut problem = Problem::new(OptimizationDirection::Minimize);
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
        let mut options = SolveOptions::default();
        (options.time_limit, options.int_tol) = (Some(TIME_SLICE), 1e-9);
        let mut outcome = problem.solve_with(options);
        let solution = loop {
            limits::check_interrupt()?;
            match outcome {
                Ok(done) if done.is_optimal() => break done.into_solution(),
                Ok(_) if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) => {
                    return Ok(Err(Exit::OutOfBudget));
                }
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
        Ok(Ok(LinearSolution {
            x: variables.iter().map(|&x| solution.var_value(x)).collect(),
            duals,
            reduced_costs: variables
                .iter()
                .map(|&x| solution.reduced_cost(x).unwrap_or(0.0))
                .collect(),
        }))
    }
}
