//! Splines fitted to data by least squares, in a basis of B-splines.

use nalgebra::DMatrix;

use super::linalg::{self, Field, multiply, zeros};
use super::piecewise::{Locator, Piecewise};
use crate::error::{Result, bail};

pub struct Basis {
    breaks: Vec<f64>,
    is_periodic: bool,
    /// For each interval, a row of coefficients for each B-spline that is nonzero there, from the
    /// constant term up.
    pieces: Vec<DMatrix<f64>>,
}

/// Linear equality constraints on a fit. Column `j` of `weights` holds the coefficients of the
/// value and the derivatives at `points[j]`.
pub struct Constraints<T> {
    pub points: Vec<f64>,
    pub weights: DMatrix<f64>,
    pub values: DMatrix<T>,
}

impl Basis {
    /// There must be at least two breaks, in increasing order.
    pub fn new(breaks: Vec<f64>, degree: usize, is_periodic: bool) -> Result<Self> {
        let count = breaks.len() as isize - 1;
        let period = breaks[count as usize] - breaks[0];
        // The knots are extended periodically, which does not change the space of splines between
        // the breaks.
        let knot =
            |k: isize| breaks[k.rem_euclid(count) as usize] + k.div_euclid(count) as f64 * period;
        let piece = |at: isize| {
            // Cox and de Boor's recurrence, on polynomials in the distance from the interval's
            // start.
            let mut rows = zeros::<f64>(degree + 1, degree + 1)?;
            rows[(0, 0)] = 1.0;
            for level in 1..=degree {
                let lower = std::mem::replace(&mut rows, zeros(degree + 1, degree + 1)?);
                for (i, power) in (0..level).flat_map(|i| (0..level).map(move |power| (i, power))) {
                    let last = at + 1 + i as isize;
                    let from = knot(last - level as isize) - knot(at);
                    let to = knot(last) - knot(at);
                    let share = lower[(i, power)] / (to - from);
                    rows[(i, power)] += share * to;
                    rows[(i, power + 1)] -= share;
                    rows[(i + 1, power)] -= share * from;
                    rows[(i + 1, power + 1)] += share;
                }
            }
            Ok(rows)
        };
        let pieces = (0..count).map(piece).collect::<Result<_>>()?;
        Ok(Self { breaks, is_periodic, pieces })
    }

    fn order(&self) -> usize {
        self.pieces[0].nrows()
    }

    fn len(&self) -> usize {
        self.pieces.len() + if self.is_periodic { 0 } else { self.order() - 1 }
    }

    /// The collocation matrix, with a row for each point and a column for each B-spline. An element
    /// is the sum of the B-spline's derivatives, weighted by `weight(point, derivative)`.
    fn design<T: Field>(
        &self,
        points: &[f64],
        weight: impl Fn(usize, usize) -> f64,
    ) -> Result<DMatrix<T>> {
        let mut design = zeros::<T>(points.len(), self.len())?;
        let mut locator = Locator::new(&self.breaks);
        let start = self.breaks[0];
        let period = self.breaks[self.pieces.len()] - self.breaks[0];
        for (row, &x) in points.iter().enumerate() {
            let x = if self.is_periodic { start + (x - start).rem_euclid(period) } else { x };
            let k = locator.find(x);
            let monomial = |power: usize| -> f64 {
                let falling =
                    |times: usize| (power + 1 - times..=power).map(|n| n as f64).product::<f64>();
                let derived = |times: usize| {
                    falling(times) * (x - self.breaks[k]).powi((power - times) as i32)
                };
                (0..=power).map(|times| weight(row, times) * derived(times)).sum()
            };
            let values =
                &self.pieces[k] * DMatrix::from_fn(self.order(), 1, |power, _| monomial(power));
            values
                .iter()
                .enumerate()
                .for_each(|(i, &value)| design[(row, (k + i) % self.len())] += T::from_real(value));
        }
        Ok(design)
    }

    /// Fits a spline to each column of `y`. A `robustness` between 0 and 1 reduces the weight of
    /// outliers, by iteratively reweighted least squares.
    pub fn fit<T: Field>(
        &self,
        x: &[f64],
        y: &DMatrix<T>,
        constraints: Option<&Constraints<T>>,
        robustness: Option<f64>,
    ) -> Result<Piecewise<T>> {
        let design = self.design::<T>(x, |_, times| f64::from(times == 0))?;
        let (mut spline_coefficients, null_space) = match constraints {
            Some(constraints) => self.satisfy(constraints)?,
            None => (zeros(self.len(), y.ncols())?, linalg::identity(self.len(), self.len())?),
        };
        let rest = y - multiply(&design, &spline_coefficients)?;
        let design = multiply(&design, &null_space)?;
        let mut free = linalg::least_squares(&design, &rest)?;
        for beta in robustness.into_iter().cycle().take(3) {
            let residuals =
                (multiply(&design, &free)? - &rest).map(|residual| residual.modulus_squared());
            let means = residuals.row_mean().map(|mean| mean.max(f64::MIN_POSITIVE));
            let weights = DMatrix::from_fn(x.len(), y.ncols(), |i, c| residuals[(i, c)] / means[c])
                .column_mean()
                .map(|residual| (-0.5 * beta / (1.0 - beta) * residual).exp());
            let weighted =
                |rows: &DMatrix<T>| rows.map_with_location(|i, _, value| value.scale(weights[i]));
            free = linalg::least_squares(&weighted(&design), &weighted(&rest))?;
        }
        spline_coefficients += multiply(&null_space, &free)?;
        let order = self.order();
        let components = y.ncols();
        let coefficients =
            DMatrix::from_fn(components * self.pieces.len(), order, |row, column| {
                let k = row / components;
                let c = row % components;
                let term = |i: usize| {
                    spline_coefficients[((k + i) % self.len(), c)]
                        .scale(self.pieces[k][(i, order - 1 - column)])
                };
                (0..order).map(term).fold(T::zero(), |sum, term| sum + term)
            });
        Ok(Piecewise { breaks: self.breaks.clone(), coefficients })
    }

    /// B-spline coefficients that satisfy the constraints, and a basis of the constraints' null
    /// space.
    fn satisfy<T: Field>(&self, constraints: &Constraints<T>) -> Result<(DMatrix<T>, DMatrix<T>)> {
        let Constraints { points, weights, values } = constraints;
        let rows = self.design::<T>(points, |point, times| {
            weights.get((times, point)).copied().unwrap_or(0.0)
        })?;
        let spline_coefficients = linalg::least_squares(&rows, values)?;
        if (multiply(&rows, &spline_coefficients)? - values).norm() > 1e-8 * values.norm() {
            bail!("splinefit: no spline meets the constraints");
        }
        let parts = linalg::svd(&rows, false)?;
        let rank = parts.values.iter().filter(|&&value| value > 1e-12 * parts.values[0]).count();
        Ok((spline_coefficients, parts.v.columns(rank, self.len() - rank).into_owned()))
    }
}
