//! Finds the position in an axes where a legend or a text covers the least data.

use super::{Point, Rect, Shape};

/// The candidates tried first, in order of preference, as horizontal and vertical fractions of the
/// free space.
const PLACES: [[f64; 2]; 9] = [
    [1.0, 0.0],
    [0.0, 0.0],
    [1.0, 1.0],
    [0.0, 1.0],
    [1.0, 0.5],
    [0.0, 0.5],
    [0.5, 0.0],
    [0.5, 1.0],
    [0.5, 0.5],
];

/// The rectangle of this size within `room` that covers the least of the shapes in `area`.
pub fn emptiest(area: Rect, room: Rect, size: Point, shapes: &[&Shape]) -> Rect {
    let between = (0..81).map(|k| [1.0 - f64::from(k / 9) / 8.0, f64::from(k % 9) / 8.0]);
    let places: Vec<Rect> =
        PLACES.into_iter().chain(between).map(|fractions| room.aligned(size, fractions)).collect();
    let occupancy = OccupancyGrid::of(area, shapes);
    let cost = |index: usize| {
        occupancy.within(places[index].grown(2.0)) * if index < PLACES.len() { 2 } else { 3 }
    };
    places[(0..places.len()).min_by_key(|&index| cost(index)).unwrap_or(0)]
}

/// Which cells of a coarse grid over the axes have something drawn in them.
struct OccupancyGrid {
    area: Rect,
    rows: [u128; Self::SIDE],
}

impl OccupancyGrid {
    const SIDE: usize = 128;

    fn of(area: Rect, shapes: &[&Shape]) -> Self {
        let mut occupancy = Self { area, rows: [0; Self::SIDE] };
        for shape in shapes {
            match shape {
                Shape::Line { points, .. } => occupancy.trace(points),
                Shape::Polygon { points, fill: None, .. } => {
                    occupancy.trace(&[&points[..], &points[..1]].concat())
                }
                Shape::Polygon { points, .. } if points.len() > 4 => occupancy.fill(points),
                _ => occupancy.mark(shape.bounds()),
            }
        }
        occupancy
    }

    /// The rows that a rectangle touches, and the columns as a mask.
    fn cells(&self, rect: Rect) -> (std::ops::RangeInclusive<usize>, u128) {
        let cell = |at: f64, start: f64, length: f64| {
            (((at - start) / length * Self::SIDE as f64) as usize).min(Self::SIDE - 1)
        };
        let [left, right] =
            [rect.left, rect.right].map(|x| cell(x, self.area.left, self.area.width()));
        let [top, bottom] =
            [rect.top, rect.bottom].map(|y| cell(y, self.area.top, self.area.height()));
        (top.min(bottom)..=bottom, u128::MAX << left & u128::MAX >> (Self::SIDE - 1 - right))
    }

    fn mark(&mut self, rect: Rect) {
        let (rows, mask) = self.cells(rect);
        self.rows[rows].iter_mut().for_each(|row| *row |= mask);
    }

    fn trace(&mut self, points: &[Point]) {
        for pair in points.windows(2) {
            let steps = ((pair[1] - pair[0]).length() / 4.0).clamp(1.0, 200.0) as usize;
            let at = |step: usize| pair[0] + (pair[1] - pair[0]) * (step as f64 / steps as f64);
            (0..steps).for_each(|step| self.mark(Rect::around([at(step), at(step + 1)])));
        }
    }

    fn fill(&mut self, points: &[Point]) {
        for row in 0..Self::SIDE {
            let y = self.area.top + (row as f64 + 0.5) / Self::SIDE as f64 * self.area.height();
            let sides = points
                .iter()
                .zip(points.iter().cycle().skip(1))
                .filter(|(a, b)| (a.y < y) != (b.y < y));
            let mut crossings: Vec<f64> =
                sides.map(|(a, b)| a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x)).collect();
            crossings.sort_by(f64::total_cmp);
            crossings.chunks_exact(2).for_each(|span| {
                self.mark(Rect { left: span[0], right: span[1], top: y, bottom: y })
            });
        }
    }

    fn within(&self, rect: Rect) -> u32 {
        let (rows, mask) = self.cells(rect);
        self.rows[rows].iter().map(|row| (row & mask).count_ones()).sum()
    }
}
