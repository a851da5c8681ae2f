//! Accents over mathematics. They are drawn as strokes, since a font's combining marks sit on one
//! letter only and are lost where the style changes.

use super::{Point, Run, Shape, Stroke};
use crate::plot::color::Color;

pub const NAMES: &str = "hat widehat tilde widetilde bar overline dot ddot vec overrightarrow";

/// The height that an accent adds above its base, in ems.
const HEIGHT: f64 = 0.26;

#[derive(Clone, Debug)]
pub struct Accent {
    /// The strokes, in pixels from the start of the baseline, with y down. A stroke of one point is
    /// a dot.
    strokes: Vec<Vec<Point>>,
    /// The height of the accent's top above the baseline.
    pub top: f64,
    size: f64,
    color: Color,
}

impl Accent {
    /// Creates the accent `name` over a base that spans `left` to `right` and has the height `top`.
    pub fn new(name: &str, [left, right]: [f64; 2], top: f64, style: &Run) -> Self {
        let size = style.size;
        let middle = (left + right) / 2.0;
        let span = (right - left) / size / 2.0;
        let half =
            if name.starts_with("wide") || name.starts_with("over") { span } else { span - 0.1 }
                .max(0.17);
        let wave = |k: i32| {
            [half * f64::from(k) / 6.0, -0.045 * (f64::from(k) / 6.0 * std::f64::consts::PI).sin()]
        };
        let bar = vec![[-half, 0.0], [half, 0.0]];
        let strokes = match name {
            "hat" | "widehat" => vec![vec![[-half, -0.05], [0.0, 0.1], [half, -0.05]]],
            "tilde" | "widetilde" => vec![(-6..=6).map(wave).collect()],
            "dot" => vec![vec![[0.0, 0.0]]],
            "ddot" => vec![vec![[-0.11, 0.0]], vec![[0.11, 0.0]]],
            "vec" | "overrightarrow" => {
                vec![bar, vec![[half - 0.12, 0.08], [half, 0.0], [half - 0.12, -0.08]]]
            }
            _ => vec![bar],
        };
        let place =
            |[across, up]: [f64; 2]| Point::new(middle + across * size, -top - (0.16 + up) * size);
        let strokes =
            strokes.into_iter().map(|stroke| stroke.into_iter().map(place).collect()).collect();
        Self { strokes, top: top + HEIGHT * size, size, color: style.color }
    }

    /// Draws the accent over a line of text that starts at `origin` and is rotated by `angle`.
    pub fn draw(&self, origin: Point, angle: f64) -> impl Iterator<Item = Shape> {
        let place = move |point: &Point| origin + point.rotated(angle);
        self.strokes.iter().map(move |stroke| match &stroke[..] {
            [dot] => Shape::Circle {
                center: place(dot),
                radius: 0.06 * self.size,
                fill: Some(self.color),
                edge: None,
            },
            _ => Shape::Line {
                points: stroke.iter().map(place).collect(),
                stroke: Stroke::solid(self.color, 0.06 * self.size),
            },
        })
    }
}
