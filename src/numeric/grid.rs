//! Interpolation on rectangular grids of any dimension.

use std::borrow::Cow;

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

fn slopes_along<T: Field>(
    values: &[T],
    axes: &[Vec<f64>],
    dimension: usize,
    slopes: Slopes<T>,
) -> Result<Vec<T>> {
    let axis = &axes[dimension];
    let stride = axes[..dimension].iter().map(Vec::len).product::<usize>();
    let mut table = limits::try_collect(values.iter().copied())?;
    for block in table.chunks_mut(stride * axis.len()) {
        for first in 0..stride {
            let line: Vec<T> = block[first..].iter().step_by(stride).copied().collect();
            block[first..]
                .iter_mut()
                .step_by(stride)
                .zip(slopes(axis, &line))
                .for_each(|(to, slope)| *to = slope);
        }
    }
    Ok(table)
}

/// The position of the current query point along one axis.
struct Position<'a> {
    axis: &'a [f64],
    locator: Locator<'a>,
    stride: usize,
    x: f64,
    is_inside: bool,
    /// The offset in a table of the grid node before the point.
    offset: usize,
    /// The weights of the values at the two neighbouring nodes, and then of their slopes.
    weights: [f64; 4],
}

impl Position<'_> {
    #[inline]
    fn move_to(&mut self, x: f64, method: Method) {
        if x == self.x {
            return;
        }
        let axis = self.axis;
        let k = self.locator.find(x);
        let width = axis[k + 1] - axis[k];
        let s = (x - axis[k]) / width;
        let first = axis[0];
        let last = axis[axis.len() - 1];
        (self.x, self.offset) = (x, k * self.stride);
        self.is_inside = (first <= x && x <= last) || (last <= x && x <= first);
        self.weights = match method {
            Method::Nearest => [f64::from(s < 0.5), f64::from(s >= 0.5), 0.0, 0.0],
            Method::Linear => [1.0 - s, s, 0.0, 0.0],
            _ => {
                let eased = s * s * (3.0 - 2.0 * s);
                let bulge = width * s * (1.0 - s);
                [1.0 - eased, eased, bulge * (1.0 - s), -bulge * s]
            }
        };
    }

    /// The weighted sum of the two neighbours. A neighbour with zero weight is skipped, so that a
    /// NaN there does not spread.
    #[inline]
    fn mix<T: Field>(&self, weights: &[f64], value_at: impl Fn(usize) -> T) -> T {
        let term = |weight: f64, offset| {
            if weight == 0.0 { T::zero() } else { value_at(offset).scale(weight) }
        };
        term(weights[0], self.offset) + term(weights[1], self.offset + self.stride)
    }
}

pub struct Grid<'a, T: Clone> {
    positions: Vec<Position<'a>>,
    method: Method,
    /// The values and, for a cubic method, their mixed partial derivatives. Bit `k` of a table's
    /// index means that it is differentiated along axis `k`.
    tables: Vec<Cow<'a, [T]>>,
}

impl<'a, T: Field> Grid<'a, T> {
    /// Each axis is strictly monotonic and has two points or more. The first runs fastest in
    /// `values`.
    pub fn new(axes: &'a [Vec<f64>], values: &'a [T], method: Method) -> Result<Self> {
        let mut tables = vec![Cow::Borrowed(values)];
        let slopes: Option<Slopes<T>> = match method {
            Method::Nearest | Method::Linear => None,
            Method::Cubic => Some(parabolic_slopes),
            Method::Pchip => Some(monotone_slopes),
            Method::Spline => Some(|x, y| spline_slopes(x, y, None)),
        };
        if let Some(slopes) = slopes {
            for dimension in 0..axes.len() {
                for k in 0..tables.len() {
                    tables.push(slopes_along(&tables[k], axes, dimension, slopes)?.into());
                }
            }
            // Monotone slopes are not linear in the data, so the mixed derivative depends on the
            // order of the axes. The two orders are averaged.
            if let (Method::Pchip, [_, _, across, mixed]) = (method, &mut tables[..]) {
                let other_way = slopes_along(across, axes, 0, slopes)?;
                mixed
                    .to_mut()
                    .iter_mut()
                    .zip(other_way)
                    .for_each(|(slope, other)| *slope = (*slope + other).scale(0.5));
            }
        }
        let position = |(dimension, axis): (usize, &'a Vec<f64>)| Position {
            axis,
            locator: Locator::new(axis),
            stride: axes[..dimension].iter().map(Vec::len).product(),
            x: f64::NAN,
            is_inside: false,
            offset: 0,
            weights: [0.0; 4],
        };
        Ok(Self { positions: axes.iter().enumerate().map(position).collect(), method, tables })
    }

    /// Interpolates at `point`. Beyond the grid the result is `outside` if that is given, and is
    /// otherwise extrapolated from the nearest cell.
    #[inline]
    pub fn evaluate(&mut self, point: impl Iterator<Item = f64>, outside: Option<T>) -> T {
        self.positions
            .iter_mut()
            .zip(point)
            .for_each(|(position, x)| position.move_to(x, self.method));
        match (outside, &self.positions[..], &self.tables[..]) {
            (Some(value), positions, _) if !positions.iter().all(|position| position.is_inside) => {
                value
            }
            (_, [down, across], [table]) => across
                .mix(&across.weights, |column| down.mix(&down.weights, |row| table[column + row])),
            _ => self.blend(self.positions.len(), 0, 0),
        }
    }

    /// Interpolates one table along its first `rank` axes, from `place`.
    fn blend(&self, rank: usize, table: usize, place: usize) -> T {
        let Some(last) = rank.checked_sub(1) else { return self.tables[table][place] };
        let position = &self.positions[last];
        let values =
            position.mix(&position.weights, |offset| self.blend(last, table, place + offset));
        if self.tables.len() == 1 {
            return values;
        }
        values
            + position.mix(&position.weights[2..], |offset| {
                self.blend(last, table | 1 << last, place + offset)
            })
    }
}
