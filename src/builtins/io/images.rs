//! Image files.

use image::ImageFormat;

use super::{about_file, read_file, write_file};
use crate::formats::picture::{self, Picture};
use crate::runtime::prelude::*;

builtins!(
    /// `[image, map, alpha] = imread (file)`, `imread (file, extension)`
    ///
    /// Reads a PNG, JPEG, GIF, BMP, TIFF or PNM image, as a matrix of grey or three pages of
    /// colour. An indexed PNG or BMP, or a GIF, gives indices from 0 into the rows of `map`.
    ///
    /// >> imwrite (uint8 ([0 100 200]), "strip.png"); disp (imread ("strip.png"))
    ///     0  100  200
    fn imread(
        cx: &mut Context,
        name: String,
        extension: Option<String>,
    ) -> Result<(Value, Value, Value)> {
        let Picture { pixels, map, alpha } = read(cx, &name, extension)?.0;
        Ok((pixels, map, alpha))
    }

    /// `info = imfinfo (file)`
    ///
    /// The size, format and kind of colour of an image file.
    ///
    /// >> imwrite (zeros (2, 5), "black.png"); disp (imfinfo ("black.png").Width)
    /// 5
    fn imfinfo(cx: &mut Context, name: String) -> Result<Value> {
        let (Picture { pixels, map, .. }, bytes) = read(cx, &name, None)?;
        let format = image::guess_format(&bytes)
            .map_or(String::new(), |format| format!("{format:?}").to_uppercase());
        let color_type = if !map.is_empty() {
            "indexed"
        } else if pixels.shape().is_matrix() {
            "grayscale"
        } else {
            "truecolor"
        };
        let depth =
            if pixels.class() == Class::Logical { 1 } else { 8 * pixels.class().element_bytes() };
        let sizes = [
            ("FileSize", bytes.len()),
            ("Width", pixels.cols()),
            ("Height", pixels.rows()),
            ("BitDepth", depth),
        ];
        let names = [("Filename", name.as_str()), ("Format", &format), ("ColorType", color_type)];
        Ok(Value::record(
            names
                .map(|(field, text)| (field, text.into()))
                .into_iter()
                .chain(sizes.map(|(field, size)| (field, size.into())))
                .chain([("Colormap", map)]),
        ))
    }

    /// `imwrite (image, file)`, `imwrite (indices, map, file)`,
    /// `imwrite (..., format, name, value, ...)`
    ///
    /// Writes an image in the format that its extension names. Doubles run from 0 to 1. The options
    /// are `Quality` for JPEG, `Alpha`, and for an animated GIF `WriteMode` `"append"`, `DelayTime`
    /// and `LoopCount`.
    ///
    /// >> imwrite (rand (8, 8, 3), "noise.jpg", "Quality", 90); disp (size (imread ("noise.jpg")))
    ///    8   8   3
    fn imwrite(cx: &mut Context, pixels: Numeric, args: &[Value]) -> Result<()> {
        let mut args = args;
        let map = args
            .split_off(..usize::from(args.first().is_some_and(Value::is_numeric)))
            .and_then(<[Value]>::first)
            .cloned();
        let name = args.split_off_first().and_then(Value::as_str).ok_or_else(invalid_call)?;
        let extension =
            args.split_off(..args.len() % 2).and_then(<[Value]>::first).and_then(Value::as_str);
        let extension = extension.as_deref().or(name.rsplit('.').next()).unwrap_or_default();
        let Some(format) =
            ImageFormat::from_extension(extension).filter(ImageFormat::writing_enabled)
        else {
            bail!(
                "imwrite: '{extension}' is not one of the formats png, jpg, gif, bmp, tiff and pnm"
            );
        };
        let options = NameValues::parse(
            "imwrite",
            args,
            &["Quality", "Alpha", "WriteMode", "DelayTime", "LoopCount"],
        )?;
        let picture = Picture {
            pixels: pixels.clone(),
            map: map.unwrap_or_default(),
            alpha: options.get("Alpha").cloned().unwrap_or_default(),
        };
        let appends = options
            .get("WriteMode")
            .and_then(Value::as_str)
            .is_some_and(|mode| mode.eq_ignore_ascii_case("append"));
        let bytes = match format {
            ImageFormat::Gif => {
                let earlier = appends
                    .then(|| std::fs::read(crate::builtins::system::expand_home(&name)).ok())
                    .flatten();
                let loops = options
                    .get("LoopCount")
                    .map(Value::to_f64)
                    .transpose()?
                    .map(|count| if count.is_finite() { count as u16 } else { 0 });
                picture.encode_frame(options.number("DelayTime", 0.5)?, loops, earlier.as_deref())
            }
            _ if appends => bail!("imwrite: only a GIF can be appended to"),
            _ => picture.encode(format, options.number("Quality", 75.0)?.clamp(1.0, 100.0) as u8),
        };
        write_file(cx, &name, &bytes.map_err(about_file("imwrite", &name))?)
    }
);

fn read(cx: &mut Context, name: &str, extension: Option<String>) -> Result<(Picture, Vec<u8>)> {
    let extended = extension
        .map(|extension| format!("{name}.{extension}"))
        .filter(|_| super::find_file(cx, name).is_none());
    let bytes = read_file(cx, extended.as_deref().unwrap_or(name), || {
        err!("imread: unable to find file '{name}'")
    })?;
    Ok((picture::read(&bytes).map_err(about_file(cx.name, name))?, bytes))
}
