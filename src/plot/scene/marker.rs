//! The shapes of markers.

use super::{POINT, Point, Shape, Stroke};
use crate::plot::color::Color;
use crate::plot::model::{Object, Property};

#[derive(Clone, Copy, PartialEq)]
enum Outline {
    Dot,
    Circle,
    /// Strokes through the middle, at these angles.
    Strokes(&'static [f64]),
    /// A regular polygon: its number of corners, the angle of the first, and its radius relative to
    /// a circle marker's.
    Regular(usize, f64, f64),
    /// A star: its number of points, and the ratio of its inner radius to its outer.
    Star(usize, f64),
}

#[derive(Clone, Copy)]
pub struct Marker {
    outline: Outline,
    pub radius: f64,
    pub fill: Option<Color>,
    pub edge: Option<Color>,
    edge_width: f64,
}

impl Marker {
    /// The marker of a plot. `color` stands in where the plot's marker colours are `auto` or
    /// `flat`.
    pub fn of(plot: &Object, color: Option<Color>) -> Option<Self> {
        let outline = match plot.word(Property::Marker) {
            "." => Outline::Dot,
            "o" => Outline::Circle,
            "+" => Outline::Strokes(&[0.0, 90.0]),
            "x" => Outline::Strokes(&[45.0, 135.0]),
            "*" => Outline::Strokes(&[0.0, 45.0, 90.0, 135.0]),
            "|" => Outline::Strokes(&[90.0]),
            "_" => Outline::Strokes(&[0.0]),
            "s" | "square" => Outline::Regular(4, 45.0, 1.25),
            "d" | "diamond" => Outline::Regular(4, 0.0, 1.25),
            "^" => Outline::Regular(3, 90.0, 1.3),
            "v" => Outline::Regular(3, 270.0, 1.3),
            ">" => Outline::Regular(3, 0.0, 1.3),
            "<" => Outline::Regular(3, 180.0, 1.3),
            "p" | "pentagram" => Outline::Star(5, 0.4),
            "h" | "hexagram" => Outline::Star(6, 0.58),
            _ => return None,
        };
        let paint =
            |name: Property| plot.color(name).or(color.filter(|_| plot.word(name) != "none"));
        let fill = paint(Property::MarkerFaceColor);
        let edge = paint(Property::MarkerEdgeColor);
        let marker =
            Self { outline, radius: 0.0, fill, edge, edge_width: Stroke::width_of(plot, 0.9) };
        Some(marker.sized(plot.number(Property::MarkerSize)))
    }

    /// This marker with another width, in points.
    pub fn sized(self, points: f64) -> Self {
        Self { radius: points.min(2000.0) * POINT * 0.46, ..self }
    }

    pub fn draw(&self, center: Point, shapes: &mut impl Extend<Shape>) {
        let Self { radius, fill, .. } = *self;
        let edge = self.edge.map(|color| Stroke::solid(color, self.edge_width));
        let toward =
            |degrees: f64, reach: f64| center + Point::new(radius * reach, 0.0).rotated(degrees);
        let polygon = |count: usize, start: f64, reach: &dyn Fn(usize) -> f64| {
            let points = (0..count)
                .map(|k| toward(start + 360.0 * k as f64 / count as f64, reach(k)))
                .collect();
            [Shape::Polygon { points, fill, edge }]
        };
        match self.outline {
            Outline::Dot => {
                shapes.extend([Shape::Circle {
                    center,
                    radius: radius / 3.0 + 0.3,
                    fill: self.edge.or(fill),
                    edge: None,
                }]);
            }
            Outline::Circle => shapes.extend([Shape::Circle { center, radius, fill, edge }]),
            Outline::Strokes(angles) => {
                let strokes = self.edge.or(fill).map(|color| Stroke::solid(color, self.edge_width));
                shapes.extend(angles.iter().filter_map(|&a| {
                    Some(Shape::segment(toward(a, -1.1), toward(a, 1.1), strokes?))
                }));
            }
            Outline::Regular(count, start, reach) => {
                shapes.extend(polygon(count, start, &|_| reach))
            }
            Outline::Star(count, notch) => {
                shapes.extend(polygon(2 * count, 90.0, &|k| 1.4 * [1.0, notch][k % 2]))
            }
        }
    }
}
