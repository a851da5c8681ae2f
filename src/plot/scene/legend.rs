//! The legend of an axes, and the search for a place where it hides nothing.

use super::faces::{Finish, contour_stroke};
use super::frame::Frame;
use super::marker::Marker;
use super::painter::{Painter, Palette, sample};
use super::text::TextBlock;
use super::{Point, Rect, Shape, Stroke, plots};
use crate::plot::model::{Kind, Object};

const INSET: f64 = 6.0;
/// The places tried for `best`, in order of preference, as shares across and down the room that is left.
const PLACES: [[f64; 2]; 9] =
    [[1.0, 0.0], [0.0, 0.0], [1.0, 1.0], [0.0, 1.0], [1.0, 0.5], [0.0, 0.5], [0.5, 0.0], [0.5, 1.0], [0.5, 0.5]];

pub struct Legend<'a> {
    frame: &'a Frame<'a>,
    object: &'a Object,
    title: TextBlock,
    /// The entries by column, and each column's width.
    columns: Vec<(Vec<(&'a Object, TextBlock)>, f64)>,
    row_height: f64,
    /// The size of the type, which all spacing follows.
    em: f64,
}

impl<'a> Legend<'a> {
    pub fn of(frame: &'a Frame<'a>) -> Option<Self> {
        let handle = frame.axes.part("legend").filter(|&legend| frame.graphics[legend].is_on("visible"))?;
        let object = &frame.graphics[handle];
        let style = frame.style(object.color("textcolor")).scaled(0.92).adopted_by_font(object);
        let entries = frame.graphics.legend_entries(handle).into_iter();
        let entries: Vec<_> = entries
            .map(|(plot, label)| (&frame.graphics[plot], style.block_within(&[label], frame.cell.width() * 0.62)))
            .collect();
        let em = style.font.size;
        let row_height = entries.iter().map(|entry| entry.1.size().y).reduce(f64::max)? + 0.2 * em;
        let count = match object.word("orientation") {
            _ if object.is_set("numcolumns") => object.number("numcolumns") as usize,
            "horizontal" => entries.len(),
            _ => (entries.len() as f64 * row_height / (0.8 * frame.cell.height())).ceil() as usize,
        };
        let column = |entries: &[(&'a Object, TextBlock)]| {
            (entries.to_vec(), entries.iter().map(|entry| entry.1.size().x).fold(0.0, f64::max) + 3.6 * em)
        };
        let columns = entries.chunks(entries.len().div_ceil(count.max(1))).map(column).collect();
        Some(Self {
            frame,
            object,
            title: frame.label(object, "title", style, frame.cell.width()),
            columns,
            row_height,
            em,
        })
    }

    fn size(&self) -> Point {
        let width: f64 = self.columns.iter().map(|column| column.1).sum();
        let height = self.columns[0].0.len() as f64 * self.row_height + self.title.size().y;
        Point::new(width.max(self.title.size().x + self.em), height + 0.5 * self.em)
    }

    pub fn is_outside(&self) -> bool {
        self.object.word("location").ends_with("outside") && !self.object.is_set("position")
    }

    /// The shares across and down that the location names.
    fn shares(&self) -> [f64; 2] {
        let location = self.object.word("location").replace("best", "northeast");
        let share = |low: &str, high: &str| {
            if location.contains(low) {
                0.0
            } else if location.contains(high) {
                1.0
            } else {
                0.5
            }
        };
        [share("west", "east"), share("north", "south")]
    }

    fn within(&self, room: Rect, [across, down]: [f64; 2]) -> Rect {
        let size = self.size();
        Rect::sized(
            Point::new(room.left + across * (room.width() - size.x), room.top + down * (room.height() - size.y)),
            size,
        )
    }

    /// Draws the legend beside what is `taken`.
    pub fn draw_outside(&self, taken: Rect) -> Vec<Shape> {
        let (shares, area, reach) = (self.shares(), self.frame.area, self.size() + Point::new(INSET + 2.0, INSET));
        let room = match shares {
            [0.5, _] => Rect { top: taken.top - reach.y, bottom: taken.bottom + reach.y, ..area },
            _ => Rect { left: taken.left - reach.x, right: taken.right + reach.x, ..area },
        };
        self.draw(self.within(room, shares))
    }

    /// Draws the legend over the axes. `best` keeps it off the `data` as far as it can.
    pub fn draw_inside(&self, figure: Rect, data: &[&Shape]) -> Vec<Shape> {
        let room = self.frame.area.grown(-INSET * self.frame.text_scale);
        if self.object.is_set("position") {
            return self.draw(
                self.within(figure.part(self.object.array("position").map(|share| share.clamp(-2.0, 2.0))), [0.5; 2]),
            );
        }
        if !matches!(self.object.word("location"), "best" | "none") {
            return self.draw(self.within(room, self.shares()));
        }
        let between = (0..81).map(|k| [1.0 - f64::from(k / 9) / 8.0, f64::from(k % 9) / 8.0]);
        let places: Vec<Rect> = PLACES.into_iter().chain(between).map(|shares| self.within(room, shares)).collect();
        let ink = Ink::of(self.frame.area, data);
        let cost = |index: usize| ink.within(places[index].grown(2.0)) * if index < PLACES.len() { 2 } else { 3 };
        self.draw(places[(0..places.len()).min_by_key(|&index| cost(index)).unwrap_or(0)])
    }

    fn draw(&self, rect: Rect) -> Vec<Shape> {
        let (object, em) = (self.object, self.em);
        let mut shapes = Vec::new();
        if object.is_on("box") {
            let fill = object.color("color").map(|color| color.faded(0.9));
            shapes.push(Shape::rectangle(rect, fill, Stroke::of(object, object.color("edgecolor"), 0.7)));
        }
        shapes.extend(self.title.place(Point::new(rect.center().x, rect.top + 0.25 * em), [0.5, 0.0]));
        let palette = Painter::new(self.frame, false).palette;
        let mut left = rect.left;
        for (entries, width) in &self.columns {
            for (row, (plot, label)) in entries.iter().enumerate() {
                let y = rect.top + 0.25 * em + self.title.size().y + (row as f64 + 0.5) * self.row_height;
                draw_key(
                    plot,
                    &palette,
                    Rect::sized(Point::new(left + 0.5 * em, y - 0.4 * em), Point::new(2.2, 0.8) * em),
                    &mut shapes,
                );
                shapes.extend(label.place(Point::new(left + 3.1 * em, y), [0.0, 0.5]));
            }
            left += width;
        }
        shapes
    }
}

/// Draws the sample of a plot that stands beside its label.
fn draw_key(plot: &Object, palette: &Palette, rect: Rect, shapes: &mut Vec<Shape>) {
    let (left, right) = (Point::new(rect.left, rect.center().y), Point::new(rect.right, rect.center().y));
    let (stroke, marker) = match plot.kind {
        Kind::Bar | Kind::Histogram | Kind::Area | Kind::Patch | Kind::Surface => {
            let finish = Finish::of(plot);
            let (fill, edge) = finish.at(palette, sample(&finish.data, finish.data.rows * finish.data.cols / 2));
            return shapes.push(Shape::rectangle(rect, fill, edge));
        }
        Kind::Contour => {
            let levels = plot.numbers("levellist");
            (levels.get(levels.len() / 2).and_then(|&level| contour_stroke(plot, palette, level)), None)
        }
        Kind::Scatter => (None, plots::scatter_markers(plot)(0, palette)),
        _ => (plots::stroke(plot), Marker::of(plot, plot.color("color"))),
    };
    if let Some(stroke) = stroke {
        shapes.push(Shape::segment(left, right, stroke));
        shapes.extend((plot.kind == Kind::Quiver).then(|| plots::arrow_head(left, right, rect.height(), stroke)));
    }
    if let Some(mut marker) = marker {
        marker.radius = marker.radius.min(rect.height() * 0.65);
        marker.draw(rect.center(), shapes);
    }
}

/// Which cells of a coarse grid over the axes have something drawn in them.
struct Ink {
    area: Rect,
    rows: [u128; Self::SIDE],
}

impl Ink {
    const SIDE: usize = 128;

    fn of(area: Rect, shapes: &[&Shape]) -> Self {
        let mut ink = Self { area, rows: [0; Self::SIDE] };
        for shape in shapes {
            match shape {
                Shape::Line { points, .. } => ink.trace(points),
                Shape::Polygon { points, fill: None, .. } => ink.trace(&[&points[..], &points[..1]].concat()),
                Shape::Polygon { points, .. } if points.len() > 4 => ink.fill(points),
                _ => ink.mark(shape.bounds()),
            }
        }
        ink
    }

    /// The rows that a rectangle touches, and the columns as a mask.
    fn cells(&self, rect: Rect) -> (std::ops::RangeInclusive<usize>, u128) {
        let cell = |at: f64, start: f64, length: f64| {
            (((at - start) / length * Self::SIDE as f64) as usize).min(Self::SIDE - 1)
        };
        let [left, right] = [rect.left, rect.right].map(|x| cell(x, self.area.left, self.area.width()));
        let [top, bottom] = [rect.top, rect.bottom].map(|y| cell(y, self.area.top, self.area.height()));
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
            let sides = points.iter().zip(points.iter().cycle().skip(1)).filter(|(a, b)| (a.y < y) != (b.y < y));
            let mut crossings: Vec<f64> = sides.map(|(a, b)| a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x)).collect();
            crossings.sort_by(f64::total_cmp);
            crossings
                .chunks_exact(2)
                .for_each(|span| self.mark(Rect { left: span[0], right: span[1], top: y, bottom: y }));
        }
    }

    fn within(&self, rect: Rect) -> u32 {
        let (rows, mask) = self.cells(rect);
        self.rows[rows].iter().map(|row| (row & mask).count_ones()).sum()
    }
}
