//! Lays a figure out as flat shapes in pixels, with y pointing down.

mod axis;
mod backdrop;
mod clip;
mod colorbar;
mod dense;
mod faces;
pub mod font;
mod frame;
mod layout;
mod legend;
mod marker;
mod painter;
mod plots;
mod shape;
mod tex;
mod text;
mod thinning;

pub use shape::{Anchor, Picture, Point, Rect, Run, Shape, Stroke, TextLine};

use super::color::Color;
use super::model::{Graphics, Handle};

/// Pixels to a point, for type, lines and markers.
const POINT: f64 = 1.2;

pub struct Scene {
    pub size: [f64; 2],
    pub background: Option<Color>,
    /// From back to front.
    pub shapes: Vec<Shape>,
}

impl Scene {
    pub fn new(graphics: &Graphics, figure: Handle, size: [f64; 2]) -> Self {
        Self { size, background: graphics[figure].color("color"), shapes: layout::draw_figure(graphics, figure, size) }
    }

    pub fn texts(&self) -> impl Iterator<Item = &TextLine> {
        self.shapes.iter().filter_map(|shape| if let Shape::Text(line) = shape { Some(line) } else { None })
    }
}
