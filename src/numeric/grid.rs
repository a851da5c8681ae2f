//! Interpolation on rectangular grids of any dimension.

use super::linalg::Field;
use super::piecewise::{Locator, monotone_slopes, parabolic_slopes, spline_slopes};
use crate::error::Result;
use crate::limits;

/// Chooses the slope at each point of one line of the grid.
type Slopes<T> = fn(&[f64], &[T]) -> Vec<T>;

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    Nearest,
    Linear,
    Cubic,
    Pchip,
    Spline,
}

pub struct Grid<'a, T> {
    axes: &'a [Vec<f64>],
    locators: Vec<Locator<'a>>,
    method: Method,
    /// The values, and for a cubic method their mixed slopes: bit `k` of a position means "along axis `k`".
    tables: Vec<Vec<T>>,
    /// For the point in hand: a table, a place in it, and a weight.
    terms: Vec<(usize, usize, f64)>,
}

impl<'a, T: Field> Grid<'a, T> {
    /// Each axis is strictly monotonic and has two points or more. The first runs fastest in `values`.
    pub fn new(axes: &'a [Vec<f64>], values: Vec<T>, method: Method) -> Result<Self> {
        let mut tables = vec![values];
        let slopes: Option<Slopes<T>> = match method {
            Method::Nearest | Method::Linear => None,
            Method::Cubic => Some(parabolic_slopes),
            Method::Pchip => Some(monotone_slopes),
            Method::Spline => Some(|x, y| spline_slopes(x, y, None)),
        };
        let mut stride = 1;
        for (axis, slopes) in axes.iter().zip(slopes.into_iter().cycle()) {
            for k in 0..tables.len() {
                let mut table = limits::try_collect(tables[k].iter().copied())?;
                for block in table.chunks_mut(stride * axis.len()) {
                    for first in 0..stride {
                        let line: Vec<T> = block[first..].iter().step_by(stride).copied().collect();
                        block[first..].iter_mut().step_by(stride).zip(slopes(axis, &line)).for_each(|(to, s)| *to = s);
                    }
                }
                tables.push(table);
            }
            stride *= axis.len();
        }
        Ok(Self {
            axes,
            locators: axes.iter().map(|axis| Locator::new(axis)).collect(),
            method,
            tables,
            terms: Vec::new(),
        })
    }

    pub fn contains(&self, point: &[f64]) -> bool {
        let within = |(axis, x): (&Vec<f64>, &f64)| {
            let (first, last) = (axis[0], axis[axis.len() - 1]);
            (first.min(last)..=first.max(last)).contains(x)
        };
        self.axes.iter().zip(point).all(within)
    }

    /// Outside the grid the nearest cell is continued.
    pub fn evaluate(&mut self, point: &[f64]) -> T {
        self.terms.clear();
        self.terms.push((0, 0, 1.0));
        let mut stride = 1;
        for (dimension, (axis, &x)) in self.axes.iter().zip(point).enumerate() {
            let k = self.locators[dimension].find(x);
            let width = axis[k + 1] - axis[k];
            let s = (x - axis[k]) / width;
            let (eased, bulge) = (s * s * (3.0 - 2.0 * s), width * s * (1.0 - s));
            let weights = match self.method {
                Method::Nearest => [f64::from(s < 0.5), f64::from(s >= 0.5), 0.0, 0.0],
                Method::Linear => [1.0 - s, s, 0.0, 0.0],
                _ => [1.0 - eased, eased, bulge * (1.0 - s), -bulge * s],
            };
            let count = self.terms.len();
            // A neighbour without weight is left out, so that its NaN does not spread.
            for (which, factor) in weights.into_iter().enumerate().filter(|(_, factor)| *factor != 0.0) {
                let is_slope = which >= 2 && self.tables.len() > 1;
                for old in 0..count {
                    let (table, place, weight) = self.terms[old];
                    let table = if is_slope { table | 1 << dimension } else { table };
                    self.terms.push((table, place + (k + which % 2) * stride, weight * factor));
                }
            }
            self.terms.drain(..count);
            stride *= axis.len();
        }
        self.terms.iter().fold(T::zero(), |sum, &(table, place, weight)| sum + self.tables[table][place].scale(weight))
    }
}
