//! Queries that need a laid-out figure: the extent of a text, and a free position for one.

use super::frame::Frame;
use super::legend::Legend;
use super::text::{TextStyle, text_object_bounds};
use super::{Point, Rect, Scene, Shape, ink, layout, plots};
use crate::plot::color::BLACK;
use crate::plot::model::{Graphics, Handle, Kind, Property, pixels_per_unit};

/// The frame of the axes that an object is in, and the page.
fn frame_of(graphics: &Graphics, handle: Handle) -> Option<(Frame<'_>, Rect)> {
    let (axes, figure) =
        graphics.ancestor(handle, Kind::Axes).zip(graphics.ancestor(handle, Kind::Figure))?;
    let page = layout::page(graphics[figure].size());
    Some((
        layout::frames(graphics, figure, page).into_iter().find(|frame| frame.handle == axes)?,
        page,
    ))
}

fn fractions(area: Rect, point: Point) -> [f64; 2] {
    [(point.x - area.left) / area.width(), (area.bottom - point.y) / area.height()]
}

/// `[left, bottom, width, height]` of a text, in its units.
pub fn text_extent(graphics: &Graphics, text: Handle) -> [f64; 4] {
    let object = &graphics[text];
    let frame = frame_of(graphics, text).map(|found| found.0);
    let Some(figure) = graphics.ancestor(text, Kind::Figure) else { return [0.0; 4] };
    let area = frame.as_ref().map_or(layout::page(graphics[figure].size()), |frame| frame.area);
    let bounds = match frame.as_ref().filter(|frame| frame.axes.children.contains(&text)) {
        Some(frame) => {
            text_object_bounds(object, plots::text_anchor(frame, object), frame.text_scale)
        }
        None => label_bounds(graphics, figure, text, area),
    };
    let in_units = |point: Point| {
        let fractions = fractions(area, point);
        [0, 1].map(|dim| match (pixels_per_unit(object.word(Property::Units)), &frame) {
            (Some(pixels), _) => fractions[dim] * [area.width(), area.height()][dim] / pixels,
            (None, Some(frame)) if object.word(Property::Units) == "data" => {
                frame.rulers[dim].value_at(fractions[dim])
            }
            (None, _) => fractions[dim],
        })
    };
    let [[left, bottom], [right, top]] =
        [Point::new(bounds.left, bounds.bottom), Point::new(bounds.right, bounds.top)]
            .map(in_units);
    [left, bottom, (right - left).abs(), (top - bottom).abs()]
}

/// The bounds of a title or an axis label. The layout positions these, so each line is looked up in
/// the scene by its text, taking the match nearest to `area`.
fn label_bounds(graphics: &Graphics, figure: Handle, label: Handle, area: Rect) -> Rect {
    let scene = Scene::new(graphics, figure, graphics[figure].size());
    let block = TextStyle::of(&graphics[label], BLACK.into())
        .block(&graphics[label].lines(Property::String));
    let distance = |bounds: &Rect| (bounds.center() - area.center()).length();
    let drawn = |shape: &Shape| {
        let Shape::Text(wanted) = shape else { return None };
        let alike =
            scene.texts().filter(|line| line.plain() == wanted.plain()).map(|line| line.bounds);
        alike.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    };
    let lines = block.place(Point::default(), [0.0; 2]);
    lines
        .iter()
        .filter_map(drawn)
        .reduce(Rect::union)
        .unwrap_or(Rect::around([Point::new(area.left, area.bottom)]))
}

/// The units and position at which a text of an axes covers the least of all else that is drawn
/// there.
pub fn free_position(graphics: &Graphics, text: Handle) -> (&'static str, [f64; 2]) {
    let Some((frame, page)) = frame_of(graphics, text) else { return ("normalized", [0.5; 2]) };
    let mut shapes = plots::draw_all(&frame);
    if let Some(legend) = Legend::of(&frame).filter(|legend| !legend.is_outside()) {
        shapes.extend(legend.draw_inside(page, &Vec::from_iter(&shapes)));
    }
    let own = text_object_bounds(&graphics[text], Point::default(), frame.text_scale);
    let place = ink::emptiest(
        frame.area,
        frame.area.grown(-8.0),
        own.grown(4.0).size(),
        &Vec::from_iter(&shapes),
    );
    let fractions = fractions(frame.area, place.center() - own.center());
    match frame.is_flat && frame.radial.is_none() {
        true => ("data", [0, 1].map(|dim| frame.rulers[dim].value_at(fractions[dim]))),
        false => ("normalized", fractions),
    }
}
