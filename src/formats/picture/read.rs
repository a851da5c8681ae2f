//! Reads an image file of any format.

use std::io::Cursor;

use image::codecs::pnm::PnmDecoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::pixels::{Picture, check_size, failed, pages};
use super::{indexed, tiff};
use crate::error::{Result, bail};
use crate::value::{Class, Value};

/// Which pages of a TIFF, or frames of a GIF, are read.
pub enum Pages {
    All,
    /// Counted from 0.
    These(Vec<usize>),
}

/// The pages, in the order in which they are asked for. There is at least one.
pub fn read(bytes: &[u8], wanted: &Pages) -> Result<Vec<Picture>> {
    let (numbers, end) = match wanted {
        Pages::All => (None, usize::MAX),
        Pages::These(numbers) => (Some(numbers), numbers.iter().max().map_or(0, |last| last + 1)),
    };
    let mut found: Vec<Option<Picture>> = Vec::new();
    let mut size = 0;
    let is_wanted = |number: usize| numbers.is_none_or(|numbers| numbers.contains(&number));
    // Takes the next page, if it was decoded, and says whether more are needed.
    let mut take = |page: Option<Picture>| {
        let page = page.filter(|_| is_wanted(found.len()));
        size += page
            .as_ref()
            .map_or(0, |page| page.pixels.numel() * page.pixels.class().element_bytes());
        found.push(page);
        check_size(size).map(|()| found.len() < end)
    };
    match image::guess_format(bytes).ok().or(tiff::is_tiff(bytes).then_some(ImageFormat::Tiff)) {
        Some(ImageFormat::Tiff) => tiff::read(bytes, &is_wanted, &mut take)?,
        Some(ImageFormat::Gif) => indexed::read_gif(bytes, &mut |frame| take(Some(frame)))?,
        Some(format) => _ = take(Some(read_single(bytes, format)?))?,
        None => bail!("it is not a PNG, JPEG, GIF, BMP, TIFF or PNM image"),
    }
    match numbers {
        _ if found.is_empty() => bail!("it holds no image"),
        Some(_) if found.len() < end => bail!("it has no page {end}, but only {}", found.len()),
        Some(numbers) => Ok(numbers.iter().filter_map(|&number| found[number].clone()).collect()),
        None => Ok(found.into_iter().flatten().collect()),
    }
}

fn read_single(bytes: &[u8], format: ImageFormat) -> Result<Picture> {
    let with_palette = match format {
        ImageFormat::Png => indexed::read_png(bytes)?,
        ImageFormat::Bmp => indexed::read_bmp(bytes)?,
        ImageFormat::Jpeg if jpeg_end(bytes).is_none() => bail!("it ends too early"),
        _ => None,
    };
    if let Some(picture) = with_palette {
        return Ok(picture);
    }
    let reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut decoder = reader.into_decoder().map_err(failed)?;
    check_size(decoder.total_bytes().try_into().unwrap_or(usize::MAX))?;
    let orientation = decoder.orientation().ok().map(Orientation::to_exif);
    let image = DynamicImage::from_decoder(decoder).map_err(failed)?;
    let channels = usize::from(image.color().channel_count());
    let colors = if image.color().has_color() { 3 } else { 1 };
    let size = [image.height() as usize, image.width() as usize, channels];
    let split = |wanted| match usize::from(image.color().bytes_per_pixel()) / channels {
        1 => pages(image.as_bytes(), size, wanted),
        _ => pages::<u16>(bytemuck::cast_slice(image.as_bytes()), size, wanted),
    };
    let mut pixels = split(0..colors)?;
    // The decoders expand 1-bit samples to bytes.
    let is_bilevel = format == ImageFormat::Png && bytes.get(24) == Some(&1);
    if is_bilevel || bytes.starts_with(b"P1") || bytes.starts_with(b"P4") {
        pixels = pixels.cast(Class::Logical)?;
    } else if format == ImageFormat::Pnm && pixels.class() == Class::Uint16 {
        // The decoder stretches the counts of a 10-bit or 12-bit sensor to 16 bits.
        let header = PnmDecoder::new(Cursor::new(bytes)).map_err(failed)?.into_inner().1;
        let factor = f64::from(header.maximal_sample()) / f64::from(u16::MAX);
        pixels =
            Value::from(pixels.to_real()?.map(|sample| sample * factor)?).cast(Class::Uint16)?;
    }
    Ok(Picture { pixels, map: Value::empty(), alpha: split(colors..channels)?, orientation })
}

/// The position of a JPEG's end-of-image marker. Without one the file is truncated, which the
/// decoder does not report.
fn jpeg_end(bytes: &[u8]) -> Option<usize> {
    const START_OF_SCAN: u8 = 0xda;
    // Skip the segments before the scan, which may hold a thumbnail with its own end marker.
    let mut at = 2;
    while let [0xff, marker @ ..=0xfe, high, low, ..] = *bytes.get(at..)?
        && marker != START_OF_SCAN
    {
        at += 2 + usize::from(u16::from_be_bytes([high, low]));
    }
    memchr::memmem::find(&bytes[at..], b"\xff\xd9").map(|offset| at + offset)
}
