//! The factorisation of a square sparse matrix, by the cheapest method that its structure allows.

use nalgebra::DMatrix;

use super::banded::Banded;
use super::supernodal::{Method, Supernodal};
use super::{Csc, Scalar};
use crate::error::Result;
use crate::limits::{check_interrupt, try_collect};
use crate::numeric::linalg::{estimate_rcond, is_uneven, power_of_two, scattered};

/// The condition number is estimated only if solving for a test vector amplifies it by this much.
const SUSPECT_GROWTH: f64 = 1e9;

pub struct Factored<'a, T: Scalar> {
    a: Csc<'a, T>,
    factors: Factors<T>,
    /// The row equilibration: each row's divisor, or an empty list if the rows were not scaled.
    row_units: Vec<f64>,
}

enum Factors<T> {
    Triangular { is_lower: bool },
    Banded(Banded<T>),
    General(Supernodal),
}

impl<'a, T: Scalar> Factored<'a, T> {
    /// Factors `a`. Returns `None` if it is structurally singular or the factorisation breaks down.
    pub fn new(a: Csc<'a, T>) -> Result<Option<Self>> {
        let n = a.cols;
        let (lower, upper) = a.bandwidths();
        let mut row_units = Vec::new();
        // The rows are equilibrated, so that partial pivoting does not choose its pivots by the
        // units of the equations.
        let mut equilibrated = || -> Result<Option<Csc<'static, T>>> {
            let sizes = a.row_sizes()?;
            if !is_uneven(sizes.iter().copied()) {
                return Ok(None);
            }
            row_units = sizes.into_iter().map(power_of_two).collect();
            let values =
                a.indices.iter().zip(a.values.iter()).map(|(&row, x)| x.unscale(row_units[row]));
            Ok(Some(Csc { pattern: a.pattern.clone(), values: try_collect(values)?.into() }))
        };
        let factors = if lower == 0 || upper == 0 {
            (0..n)
                .all(|k| !a.at(k, k).is_zero())
                .then_some(Factors::Triangular { is_lower: upper == 0 })
        } else if n.saturating_mul(lower + upper + 1) <= 3 * a.nnz() && lower.min(upper) <= 64 {
            Banded::new(equilibrated()?.as_ref().unwrap_or(&a), lower, upper)?.map(Factors::Banded)
        } else if (0..n).any(|col| a.range(col).is_empty()) {
            None
        } else {
            let may_be_definite = (0..n).all(|k| a.at(k, k).real() > 0.0) && a.is_hermitian();
            match if may_be_definite { Supernodal::new(&a, Method::Cholesky)? } else { None } {
                None => Supernodal::new(equilibrated()?.as_ref().unwrap_or(&a), Method::Lu)?,
                definite => definite,
            }
            .map(Factors::General)
        };
        Ok(factors.map(|factors| Self { a, factors, row_units }))
    }

    /// Applies the inverse, or that of the adjoint, to whole columns in place.
    pub fn solve(&self, columns: &mut [T], adjoint: bool) -> Result<()> {
        let divide = |columns: &mut [T]| {
            let units = self.row_units.iter().cycle();
            columns.iter_mut().zip(units).for_each(|(x, &unit)| *x = x.unscale(unit));
        };
        if adjoint {
            return self.apply_factors(columns, true).map(|()| divide(columns));
        }
        divide(columns);
        self.apply_factors(columns, false)
    }

    fn apply_factors(&self, columns: &mut [T], adjoint: bool) -> Result<()> {
        let n = self.a.cols.max(1);
        if let Factors::General(factors) = &self.factors {
            return columns
                .chunks_mut(64 * n)
                .try_for_each(|x| check_interrupt().and(factors.solve(x, n, adjoint)));
        }
        for x in columns.chunks_mut(n) {
            check_interrupt()?;
            match &self.factors {
                Factors::Banded(factors) if adjoint => factors.solve_adjoint(x),
                Factors::Banded(factors) => factors.solve(x),
                factors => substitute(
                    &self.a,
                    matches!(factors, Factors::Triangular { is_lower: true }),
                    adjoint,
                    x,
                ),
            }
        }
        Ok(())
    }

    /// An estimate of the reciprocal condition number in the 1-norm.
    pub fn rcond(&self) -> Result<f64> {
        let norm = self.a.column_sizes()?.into_iter().fold(0.0, f64::max);
        self.estimate(norm, &|x, adjoint| self.solve(x, adjoint))
    }

    /// The reciprocal condition number, if the matrix is singular to machine precision.
    ///
    /// The rows are equilibrated for this estimate, since a huge penalty term on the diagonal does
    /// no harm.
    pub fn ill_conditioned(&self) -> Result<Option<f64>> {
        if matches!(self.factors, Factors::Triangular { .. }) {
            return Ok(None);
        }
        let sizes = self.a.row_sizes()?;
        if sizes.iter().any(|size| !size.is_finite()) {
            return Ok(None);
        }
        let mut probe = try_collect(
            sizes.iter().enumerate().map(|(k, size)| T::from_real(size * scattered(k))),
        )?;
        self.solve(&mut probe, false)?;
        if probe.iter().all(|x| x.norm1() < SUSPECT_GROWTH) {
            return Ok(None);
        }
        let scale =
            |x: &mut [T]| x.iter_mut().zip(&sizes).for_each(|(x, &size)| *x = x.scale(size));
        let rcond = self.estimate(1.0, &|x, adjoint| {
            if adjoint {
                scale(x);
                self.solve(x, false)
            } else {
                self.solve(x, true).map(|()| scale(x))
            }
        })?;
        Ok((rcond < f64::EPSILON).then_some(rcond))
    }

    fn estimate(&self, norm: f64, solve: &dyn Fn(&mut [T], bool) -> Result<()>) -> Result<f64> {
        let failure = std::cell::Cell::new(None);
        let rcond = estimate_rcond(self.a.cols, norm, &|x: &mut DMatrix<T>, adjoint| {
            solve(x.as_mut_slice(), adjoint).unwrap_or_else(|error| failure.set(Some(error)));
        });
        failure.take().map_or(Ok(rcond), Err)
    }
}

/// Forward or back substitution with a triangular matrix that has no zero on its diagonal.
fn substitute<T: Scalar>(a: &Csc<T>, is_lower: bool, adjoint: bool, x: &mut [T]) {
    for step in 0..a.cols {
        let col = if is_lower == adjoint { a.cols - 1 - step } else { step };
        let all = a.range(col);
        let (diagonal, others) = if is_lower {
            (all.start, all.start + 1..all.end)
        } else {
            (all.end - 1, all.start..all.end - 1)
        };
        let others = a.indices[others.clone()].iter().zip(&a.values[others]);
        if adjoint {
            let rest =
                others.fold(x[col], |sum, (&row, element)| sum - element.conjugate() * x[row]);
            x[col] = rest.over(a.values[diagonal].conjugate());
        } else if !x[col].is_zero() {
            let factor = x[col].over(a.values[diagonal]);
            x[col] = factor;
            others.for_each(|(&row, &element)| x[row] -= element * factor);
        }
    }
}

/// Whether a Hermitian matrix is positive definite.
pub fn is_definite<T: Scalar>(a: &Csc<T>) -> Result<bool> {
    let has_positive_diagonal = (0..a.cols).all(|k| a.at(k, k).real() > 0.0);
    Ok(has_positive_diagonal
        && (a.nnz() == a.cols || Supernodal::new(a, Method::Cholesky)?.is_some()))
}
