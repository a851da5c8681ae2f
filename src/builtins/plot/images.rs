//! Matrices and photographs as pictures.

use super::call::{Call, Canvas, apply_properties, graphics};
use super::convert::to_grid;
use crate::plot::model::{Extent, Graphics, Grid, Handle, Kind, Prop, Property};
use crate::runtime::prelude::*;

builtins!(
    /// `imagesc (c)`, `imagesc (x, y, c)`, `imagesc (..., [low high])`, `image (...)`,
    /// `h = imagesc (..., name, value)`
    ///
    /// Draws a matrix as a picture with its first row at the top. `imagesc` spreads the colormap
    /// over its values, and `image` takes them as indices. Three pages are red, green and blue.
    ///
    /// >> imagesc (magic (4)); disp (axis)
    ///    0.5000   4.5000   0.5000   4.5000
    #[names("imagesc", "image")]
    fn imagesc(cx: &mut Context, args: &[Value]) -> Result<Option<Value>> {
        let mut call = Call::new(cx, args, &[]);
        let is_scaled = cx.name == "imagesc";
        let mut grids = call.grids()?;
        let limits = (is_scaled && grids.len() % 2 == 0).then(|| grids.pop()).flatten();
        let mut named =
            |name| call.take_property(name).map_or(Ok(Grid::default()), |value| to_grid(&value));
        let [x, y, pixels] = match grids.as_slice() {
            [] => [named("xdata")?, named("ydata")?, named("cdata")?],
            [pixels] => [named("xdata")?, named("ydata")?, pixels.clone()],
            [x, y, pixels] => [x, y, pixels].map(Grid::clone),
            _ => return Err(invalid_call()),
        };
        let (image, canvas) = add_image(cx.name, graphics(cx), &call, [x, y, pixels])?;
        graphics(cx)
            .edit(image)
            .put(Property::CDataMapping, if is_scaled { "scaled" } else { "direct" });
        if let Some(limits) = limits.filter(|limits| !limits.is_empty()) {
            graphics(cx).set(canvas.axes, Property::CLim, limits.into())?;
        }
        apply_properties(cx, &[image], &call.properties)
    }

    /// `imshow (image)`, `imshow (image, [low high])`, `imshow (image, [])`,
    /// `imshow (indices, map)`, `imshow (file)`, `h = imshow (...)`
    ///
    /// Shows a grey, true-colour or indexed image with square pixels and no axes. Grey runs from 0
    /// to 1, or over the range of an integer class; `[]` spreads it over the image's own values.
    ///
    /// >> imshow (uint8 (magic (9))); disp (caxis)
    ///      0   255
    fn imshow(cx: &mut Context, args: &[Value]) -> Result<Option<Value>> {
        let mut args = args.to_vec();
        if args.first().is_some_and(Value::is_char) {
            let read = cx.call(&"imread".into(), &args[..1], 2)?;
            args.splice(..1, read.into_iter().take(2).filter(|part| !part.is_empty()));
        }
        let mut call = Call::new(cx, &args, &[]);
        ["initialmagnification", "border"]
            .into_iter()
            .for_each(|fitting| _ = call.take_property(fitting));
        let option = call
            .take_property("displayrange")
            .or(call.take_property("colormap"))
            .or(call.data.get(1).cloned());
        let source = call.data.first().filter(|_| call.data.len() <= 2).ok_or_else(invalid_call)?;
        let full_range = source
            .class()
            .integer_bounds()
            .map_or([0.0, 1.0], |(low, high)| [low as f64, high as f64]);
        let pixels = to_grid(source)?;
        let option = option.as_ref().map(to_grid).transpose()?;
        let own_range = Extent::of(&pixels.values).range().unwrap_or(full_range);
        let graphics = graphics(cx);
        let (image, Canvas { axes, .. }) =
            add_image("imshow", graphics, &call, [Grid::default(), Grid::default(), pixels])?;
        graphics
            .edit(axes)
            .put(Property::Visible, false)
            .put(Property::DataAspectRatio, [1.0; 3])
            .put(Property::YDir, "reverse");
        if let Some(map) = option.clone().filter(|map| map.cols == 3) {
            graphics.set(axes, Property::Colormap, map.into())?;
        } else {
            let grey: Vec<_> = (0..=255).map(|level| [f64::from(level) / 255.0; 3]).collect();
            graphics.edit(image).put(Property::CDataMapping, "scaled");
            graphics.edit(axes).put(Property::Colormap, Grid::from_colors(&grey));
            graphics.set(
                axes,
                Property::CLim,
                option.map_or(full_range.into(), |range| {
                    if range.is_empty() { own_range.into() } else { Prop::from(range) }
                }),
            )?;
        }
        apply_properties(cx, &[image], &call.properties)
    }
);

fn add_image(
    caller: &str,
    graphics: &mut Graphics,
    call: &Call,
    [x, y, pixels]: [Grid; 3],
) -> Result<(Handle, Canvas)> {
    if !matches!(pixels.planes(), 1 | 3) {
        bail!("{caller}: the image must be a matrix, or have three pages of red, green and blue");
    }
    let canvas = call.canvas(graphics);
    let ends = |given: &Grid, count: usize| {
        if given.is_empty() { vec![1.0, count as f64] } else { given.values.to_vec() }
    };
    let image = graphics.add(Kind::Image, canvas.axes);
    graphics
        .edit(image)
        .put(Property::XData, ends(&x, pixels.cols))
        .put(Property::YData, ends(&y, pixels.rows))
        .put(Property::CData, pixels);
    canvas.set_unless_held(
        graphics,
        [(Property::YDir, "reverse".into()), (Property::Layer, "top".into())],
    );
    canvas.tighten_unless_held(graphics);
    Ok((image, canvas))
}
