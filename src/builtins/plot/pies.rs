//! Pie charts.

use std::f64::consts::{FRAC_PI_2, TAU};

use super::call::{Call, apply_properties, graphics};
use super::convert::to_lines;
use crate::plot::color::{Rgb, WHITE};
use crate::plot::model::{Graphics, Grid, Handle, Kind, Prop, Property};
use crate::runtime::prelude::*;

/// The height of a solid pie, whose radius is 1.
const THICKNESS: f64 = 0.35;

builtins!(
    /// `pie (x)`, `pie (x, explode)`, `pie (..., labels)`, `h = pie (...)`, `pie3 (...)`
    ///
    /// Draws shares of a circle, labelled as percentages unless labels are given. Slices with a
    /// true `explode` stand out. The handles are each slice's patch and then its text. `pie3` draws
    /// a solid pie, and gives each slice's bottom, wall, top and text.
    ///
    /// >> h = pie ([1 3]); disp (get (h(2), "String"))
    /// 25%
    #[names("pie", "pie3")]
    fn pie(cx: &mut Context, args: &[Value]) -> Result<Option<Value>> {
        let call = Call::with_axes(cx, args);
        let name = cx.name;
        let Some((sizes, options)) = call.data.split_first() else { return Err(invalid_call()) };
        let sizes = sizes.to_real()?;
        if !sizes.iter().all(|size| size.is_finite() && *size >= 0.0) {
            bail!("{name}: all data in X must be finite and not negative");
        }
        let labels = options
            .iter()
            .find(|option| option.is_char() || !option.is_arithmetic())
            .map(to_lines)
            .transpose()?;
        let explode = options
            .iter()
            .find(|option| !option.is_char() && option.is_arithmetic())
            .map(Value::to_real)
            .transpose()?;
        let counts = labels.iter().map(Vec::len).chain(explode.iter().map(|flags| flags.len()));
        if counts.filter(|&count| count == sizes.len()).count() != options.len() {
            bail!("{name}: EXPLODE and LABELS must have an element for each slice");
        }
        let total = sizes.iter().sum::<f64>().max(1.0);
        let graphics = graphics(cx);
        let canvas = call.canvas(graphics);
        let mut parts = Vec::new();
        let mut start = FRAC_PI_2;
        for (k, share) in sizes.iter().map(|size| size / total).enumerate() {
            let label = labels
                .as_ref()
                .map_or_else(|| format!("{:.0}%", 100.0 * share), |labels| labels[k].clone());
            let offset =
                if explode.as_ref().is_some_and(|flags| flags[k] != 0.0) { 0.1 } else { 0.0 };
            let slice = Slice {
                axes: canvas.axes,
                start,
                sweep: share * TAU,
                offset,
                color: graphics.next_color(canvas.axes),
            };
            match name {
                "pie" => {
                    parts.extend([slice.add_face(graphics), slice.add_label(graphics, label, 0.0)])
                }
                _ => parts.extend(slice.add_solid(graphics, label)),
            }
            start += slice.sweep;
        }
        let [across, up] = if name == "pie" { [1.5, 1.3] } else { [1.1; 2] }
            .map(|reach| Prop::from([-reach, reach]));
        canvas.set_unless_held(
            graphics,
            [
                (Property::XLim, across),
                (Property::YLim, up),
                (Property::DataAspectRatio, [1.0; 3].into()),
                (Property::Visible, false.into()),
            ],
        );
        if name == "pie3" {
            canvas.view_3d_unless_held(graphics, false);
            canvas.set_unless_held(graphics, [(Property::ZLim, [0.0, THICKNESS].into())]);
        }
        apply_properties(cx, &parts, &[])
    }
);

struct Slice {
    axes: Handle,
    start: f64,
    sweep: f64,
    /// How far an exploded slice is moved from the centre.
    offset: f64,
    color: Rgb,
}

impl Slice {
    fn middle(&self) -> (f64, f64) {
        (self.start + self.sweep / 2.0).sin_cos()
    }

    /// The x and y coordinates of the slice's tip and then of its arc.
    fn outline(&self) -> (Vec<f64>, Vec<f64>) {
        let (sin, cos) = self.middle();
        let steps = (self.sweep * 30.0) as usize + 1;
        let arc = (0..=steps)
            .map(|step| (self.start + self.sweep * step as f64 / steps as f64).sin_cos());
        [(0.0, 0.0)]
            .into_iter()
            .chain(arc)
            .map(|(y, x)| (x + self.offset * cos, y + self.offset * sin))
            .unzip()
    }

    fn add_face(&self, graphics: &mut Graphics) -> Handle {
        let (x, y) = self.outline();
        let face = graphics.add(Kind::Patch, self.axes);
        let object = graphics.edit(face).put(Property::XData, x).put(Property::YData, y);
        object
            .put(Property::FaceColor, self.color)
            .put(Property::EdgeColor, WHITE)
            .put(Property::LineWidth, 1.0);
        face
    }

    fn add_label(&self, graphics: &mut Graphics, label: String, height: f64) -> Handle {
        let (sin, cos) = self.middle();
        let text = graphics.add(Kind::Text, self.axes);
        let side = |part: f64, words: [&'static str; 3]| {
            words[usize::from(part > -0.3) + usize::from(part > 0.3)]
        };
        graphics
            .edit(text)
            .put(
                Property::Position,
                [cos * (1.06 + self.offset), sin * (1.06 + self.offset), height],
            )
            .put(Property::String, Prop::Text(label))
            .put(Property::HorizontalAlignment, side(cos, ["right", "center", "left"]))
            .put(Property::VerticalAlignment, side(sin, ["top", "middle", "bottom"]))
            .put(Property::OnRim, true);
        text
    }

    fn add_solid(&self, graphics: &mut Graphics, label: String) -> [Handle; 4] {
        let (x, y) = self.outline();
        let count = x.len();
        let bottom = self.add_face(graphics);
        let wall = graphics.add(Kind::Surface, self.axes);
        let top = self.add_face(graphics);
        // Only the top face has a visible handle, so that a legend has one entry for each slice.
        graphics
            .edit(bottom)
            .put(Property::Lid, -1.0)
            .put(Property::EdgeColor, "none")
            .put(Property::HandleVisibility, "off");
        graphics.edit(top).put(Property::Lid, 1.0).put(Property::ZData, vec![THICKNESS; count]);
        let around = |values: Vec<f64>| {
            Grid::new(count + 1, 2, [&values[..], &values[..1]].concat().repeat(2))
        };
        graphics
            .edit(wall)
            .put(Property::XData, around(x))
            .put(Property::YData, around(y))
            .put(
                Property::ZData,
                Grid::new(
                    count + 1,
                    2,
                    [vec![0.0; count + 1], vec![THICKNESS; count + 1]].concat(),
                ),
            )
            .put(Property::FaceColor, self.color.map(|part| part * 0.75))
            .put(Property::EdgeColor, "none")
            .put(Property::HandleVisibility, "off");
        // From the usual view, a label in front goes under the wall and one behind over the top.
        let (sin, cos) = self.middle();
        let (sin_view, cos_view) = 37.5f64.to_radians().sin_cos();
        let height = THICKNESS * (0.5 + 1.5 * (cos * sin_view + sin * cos_view)).clamp(0.0, 1.0);
        [bottom, wall, top, self.add_label(graphics, label, height)]
    }
}
