//! Reads the images that have a palette, with their indices as they are stored.

use std::io::Cursor;

use image::{ImageFormat, codecs::bmp::BmpDecoder};

use super::pixels::{BLACK_AND_WHITE, Picture, check_size, failed, pages, unpack_bits};
use crate::error::{Result, err};
use crate::limits::{check_interrupt, try_filled};
use crate::value::{Array, Class, Value};

/// `opacities` are those of the first entries of the palette. The others are opaque.
fn picture(
    indices: &[u8],
    [rows, cols]: [usize; 2],
    palette: &[u8],
    opacities: &[u8],
) -> Result<Picture> {
    let opacity = |&index: &u8| opacities.get(usize::from(index)).copied().unwrap_or(u8::MAX);
    let alpha = match opacities {
        [] => Value::empty(),
        _ => pages(&Vec::from_iter(indices.iter().map(opacity)), [rows, cols, 1], 0..1)?,
    };
    let level = |row: usize, part: usize| f64::from(palette[3 * row + part]) / 255.0;
    let map = Array::from_fn(palette.len() / 3, 3, level)?.into();
    Ok(Picture { pixels: pages(indices, [rows, cols, 1], 0..1)?, map, alpha, orientation: None })
}

/// `None` if the PNG has no palette.
pub fn read_png(bytes: &[u8]) -> Result<Option<Picture>> {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().map_err(failed)?;
    if reader.info().color_type != png::ColorType::Indexed {
        return Ok(None);
    }
    let size = [reader.info().height as usize, reader.info().width as usize];
    check_size(size[0].saturating_mul(size[1]))?;
    let mut packed = try_filled(0, reader.output_buffer_size().unwrap_or(usize::MAX))?;
    let frame = reader.next_frame(&mut packed).map_err(failed)?;
    let size = [frame.height as usize, frame.width as usize];
    let indices = unpack_bits(&packed[..frame.buffer_size()], frame.bit_depth as usize, size[1]);
    let palette = reader.info().palette.as_deref().ok_or_else(|| err!("its palette is missing"))?;
    picture(&indices, size, palette, reader.info().trns.as_deref().unwrap_or_default()).map(Some)
}

/// `None` if the BMP has no palette.
pub fn read_bmp(bytes: &[u8]) -> Result<Option<Picture>> {
    const FILE_HEADER_BYTES: usize = 14;
    /// The length of the oldest header, whose palette has three bytes for each colour and not four.
    const CORE_HEADER_BYTES: usize = 12;
    let decoder = BmpDecoder::new(Cursor::new(bytes)).map_err(failed)?;
    let Some(palette) = decoder.get_palette() else { return Ok(None) };
    let word = |at: usize| {
        bytes
            .get(at..)
            .and_then(<[u8]>::first_chunk)
            .map_or(0, |&word| u32::from_le_bytes(word) as usize)
    };
    let header = word(FILE_HEADER_BYTES);
    let (depth, used, entry_bytes) =
        if header == CORE_HEADER_BYTES { (word(24), 0, 3) } else { (word(28), word(46), 4) };
    // The decoder pads the palette to 256 colours.
    let count = if used == 0 { 1 << (depth & 0xffff).min(8) } else { used };
    let palette = &palette[..count.min(palette.len())];
    // The decoder returns only colours, so decode a copy in which each colour equals its index.
    let mut numbered = bytes.to_vec();
    let entries = numbered.get_mut(FILE_HEADER_BYTES + header..).unwrap_or_default();
    entries
        .chunks_mut(entry_bytes)
        .take(palette.len())
        .zip(0..=255)
        .for_each(|(entry, index)| entry.fill(index));
    let image = image::load_from_memory_with_format(&numbered, ImageFormat::Bmp).map_err(failed)?;
    let indices: Vec<u8> = image.to_rgb8().pixels().map(|pixel| pixel[0]).collect();
    let size = [image.height() as usize, image.width() as usize];
    let indexed = picture(&indices, size, palette.as_flattened(), &[])?;
    // BMP can store black-and-white or grey images only with a palette.
    Ok(Some(if palette == BLACK_AND_WHITE {
        Picture { pixels: indexed.pixels.cast(Class::Logical)?, ..Picture::default() }
    } else if palette.iter().copied().eq((0..=255).map(|grey| [grey; 3])) {
        Picture { pixels: indexed.pixels, ..Picture::default() }
    } else {
        indexed
    }))
}

/// A pixel of a GIF's screen: its index and colour, unless nothing opaque was drawn there.
type ScreenPixel = Option<(u8, [u8; 3])>;

/// Calls `visit` with each frame of a GIF, composited over the earlier ones, until it returns
/// false.
pub fn read_gif(bytes: &[u8], visit: &mut dyn FnMut(Picture) -> Result<bool>) -> Result<()> {
    let mut decoder = gif::Decoder::new(bytes).map_err(failed)?;
    let [rows, cols] = [decoder.height(), decoder.width()].map(usize::from);
    check_size(rows * cols * size_of::<ScreenPixel>())?;
    let shared_palette = decoder.global_palette().unwrap_or_default().to_vec();
    let mut screen: Vec<ScreenPixel> = try_filled(None, rows * cols)?;
    while let Some(frame) = decoder.read_next_frame().map_err(failed)? {
        check_interrupt()?;
        let palette = frame.palette.as_deref().unwrap_or(&shared_palette);
        let color =
            |index: u8| palette.as_chunks().0.get(usize::from(index)).copied().unwrap_or_default();
        let width = usize::from(frame.width);
        let places = frame.buffer.iter().enumerate().filter_map(|(k, &index)| {
            let row = usize::from(frame.top) + k / width;
            let col = usize::from(frame.left) + k % width;
            (row < rows && col < cols).then_some((row * cols + col, index))
        });
        let before = (frame.dispose == gif::DisposalMethod::Previous).then(|| screen.clone());
        for (place, index) in places.clone().filter(|(_, index)| Some(*index) != frame.transparent)
        {
            screen[place] = Some((index, color(index)));
        }
        let clear = frame.transparent.unwrap_or(0);
        let screen_pixels = || screen.iter().map(|pixel| pixel.unwrap_or((clear, color(clear))));
        // A pixel that shows through from a frame with another palette has no index in this one.
        let mut seen = if screen_pixels().all(|(index, rgb)| color(index) == rgb) {
            picture(
                &Vec::from_iter(screen_pixels().map(|pixel| pixel.0)),
                [rows, cols],
                palette,
                &[],
            )?
        } else {
            let samples: Vec<u8> = screen_pixels().flat_map(|pixel| pixel.1).collect();
            Picture { pixels: pages(&samples, [rows, cols, 3], 0..3)?, ..Picture::default() }
        };
        if screen.contains(&None) {
            let opacities: Vec<u8> =
                screen.iter().map(|pixel| pixel.map_or(0, |_| u8::MAX)).collect();
            seen.alpha = pages(&opacities, [rows, cols, 1], 0..1)?;
        }
        if !visit(seen)? {
            break;
        }
        match before {
            Some(before) => screen = before,
            None if frame.dispose == gif::DisposalMethod::Background => {
                places.for_each(|(place, _)| screen[place] = None)
            }
            None => {}
        }
    }
    Ok(())
}
