//! The labels around a pie, which slide along its rim until they are clear of each other.

use super::frame::Frame;
use super::text::{draw_text_object, text_object_bounds};
use super::{Point, Rect, Shape, Stroke};
use crate::plot::color::Color;
use crate::plot::model::{Object, Property};

/// How far, in radians, each of two overlapping labels moves in one iteration.
const NUDGE: f64 = 0.005;
const MAX_ITERATIONS: usize = 600;
/// A label that has moved by more than this angle gets a leader line to its slice.
const LEADER_LINE_ANGLE: f64 = 0.05;
const STAND_OFF: f64 = 0.1;

struct Label<'a> {
    text: &'a Object,
    /// The label's bounds when it is anchored at the origin.
    own: Rect,
    home: f64,
    slide: f64,
}

impl Label<'_> {
    /// The point at the angle `slide` from the middle of the label's slice, and `beyond` further
    /// from the centre than the label's position.
    fn point(&self, frame: &Frame, slide: f64, beyond: f64) -> Point {
        let [x, y, z] = self.text.array(Property::Position);
        let (sin, cos) = (self.home + slide).sin_cos();
        let radius = x.hypot(y) + beyond;
        frame.screen(frame.unit([radius * cos, radius * sin, z]))
    }

    fn anchor(&self, frame: &Frame) -> Point {
        self.point(frame, self.slide, self.slide.abs().min(STAND_OFF))
    }

    fn bounds(&self, frame: &Frame) -> Rect {
        let anchor = self.anchor(frame);
        let size = self.own.size();
        let outward = (self.point(frame, self.slide, 1.0) - anchor).direction();
        let side = |part: f64| (part * 4.0).clamp(-1.0, 1.0) / 2.0 - 0.5;
        Rect::sized(anchor + Point::new(side(outward.x) * size.x, side(outward.y) * size.y), size)
    }
}

/// Draws labels that are given in their order around the pie.
pub fn draw(frame: &Frame, texts: &[&Object]) -> Vec<Shape> {
    let label = |text| {
        let own = text_object_bounds(text, Point::default(), frame.text_scale);
        let [x, y] = text.array(Property::Position);
        Label { text, own, home: y.atan2(x), slide: 0.0 }
    };
    let mut labels: Vec<Label> =
        texts.iter().copied().map(label).filter(|label| label.own.width() > 0.0).collect();
    spread(frame, &mut labels);
    let mut shapes = Vec::new();
    for label in labels.iter().filter(|label| label.bounds(frame).center().length() < 1e6) {
        if label.slide.abs() > LEADER_LINE_ANGLE {
            let points = vec![
                label.point(frame, 0.0, -0.06),
                label.point(frame, 0.0, 0.0),
                label.anchor(frame),
            ];
            shapes.push(Shape::Line { points, stroke: Stroke::solid(Color::from([0.55; 3]), 0.6) });
        }
        shapes.extend(draw_text_object(
            label.text,
            label.bounds(frame).center() - label.own.center(),
            frame.text_scale,
        ));
    }
    shapes
}

fn spread(frame: &Frame, labels: &mut [Label]) {
    let count = labels.len();
    let spaced =
        |bounds: Rect| Rect { left: bounds.left - 3.0, right: bounds.right + 3.0, ..bounds };
    for _ in 0..MAX_ITERATIONS {
        let bounds: Vec<Rect> = labels.iter().map(|label| spaced(label.bounds(frame))).collect();
        let neighbours =
            (1..count.min(3)).flat_map(|apart| (0..count).map(move |k| [k, (k + apart) % count]));
        // With few labels, a pair counts as neighbours only the shorter way round the circle.
        let is_next =
            |[a, b]: [usize; 2]| count > 4 || (labels[b].home - labels[a].home).sin() >= 0.0;
        let crowded: Vec<_> =
            neighbours.filter(|&[a, b]| bounds[a].overlaps(bounds[b]) && is_next([a, b])).collect();
        if crowded.is_empty() {
            return;
        }
        for [before, after] in crowded {
            labels[before].slide -= NUDGE;
            labels[after].slide += NUDGE;
        }
    }
}
