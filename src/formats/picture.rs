//! Image files to arrays and back.

use std::io::Cursor;

use image::codecs::{bmp, jpeg};
use image::{DynamicImage, ImageBuffer, ImageFormat, ImageReader, Luma, LumaA, Rgb, Rgba};
use rustc_hash::FxHashMap;

use crate::error::{Error, Result, bail, err};
use crate::value::{Array, Class, Element, Shape, Value};

const BLACK_AND_WHITE: [[u8; 3]; 2] = [[0; 3], [255; 3]];

/// An image as scripts hold it. With a `map`, the pixels are indices into its rows.
#[derive(Default)]
pub struct Picture {
    pub pixels: Value,
    pub map: Value,
    pub alpha: Value,
}

/// Pixels row by row, as places in a list of colours.
struct Indexed {
    entries: Vec<u8>,
    palette: Vec<[u8; 3]>,
}

fn failed(error: impl std::fmt::Display) -> Error {
    err!("{error}")
}

/// Some channels of pixels that lie row by row, as pages.
fn pages<T: Element>(
    samples: &[T],
    [rows, cols, channels]: [usize; 3],
    wanted: std::ops::Range<usize>,
) -> Result<Value> {
    let sample = |k: usize| {
        samples[(k % rows * cols + k / rows % cols) * channels + wanted.start + k / (rows * cols)]
    };
    Ok(if wanted.is_empty() {
        Value::empty()
    } else {
        Array::generate(Shape::new(&[rows, cols, wanted.len()]), sample)?.into()
    })
}

fn map_of(palette: &[u8]) -> Result<Value> {
    Ok(Array::from_fn(palette.len() / 3, 3, |row, part| {
        f64::from(palette[3 * row + part]) / 255.0
    })?
    .into())
}

pub fn read(bytes: &[u8]) -> Result<Picture> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(failed)?;
    if reader.format() == Some(ImageFormat::Jpeg) && jpeg_end(bytes).is_none() {
        bail!("it ends too early");
    }
    let format = reader.format();
    let image = reader.decode().map_err(failed)?;
    let rows = image.height() as usize;
    let cols = image.width() as usize;
    let color = image.color();
    let channels = usize::from(color.channel_count());
    let colors = if color.has_color() { 3 } else { 1 };
    let size = [rows, cols, channels];
    if let Some(palette) = palette(bytes, format) {
        let places: FxHashMap<[u8; 3], u8> =
            (0..palette.len().min(256)).rev().map(|at| (palette[at], at as u8)).collect();
        let indices: Vec<u8> = image
            .to_rgb8()
            .pixels()
            .map(|pixel| places.get(&pixel.0).copied().unwrap_or(0))
            .collect();
        let pixels = pages(&indices, [rows, cols, 1], 0..1)?;
        return Ok(if format == Some(ImageFormat::Bmp) && palette == BLACK_AND_WHITE {
            Picture { pixels: pixels.cast(Class::Logical)?, ..Picture::default() }
        } else {
            Picture { pixels, map: map_of(palette.as_flattened())?, alpha: Value::empty() }
        });
    }
    let split = |wanted| match usize::from(color.bytes_per_pixel()) / channels {
        1 => pages(image.as_bytes(), size, wanted),
        2 => pages::<u16>(bytemuck::cast_slice(image.as_bytes()), size, wanted),
        _ => pages::<f32>(bytemuck::cast_slice(image.as_bytes()), size, wanted),
    };
    // The decoder spreads a grey BMP over three channels, and a PNG of single bits over bytes.
    let is_grey_bmp = format == Some(ImageFormat::Bmp)
        && bytes.get(28) == Some(&8)
        && image
            .as_bytes()
            .chunks(channels)
            .all(|pixel| pixel.iter().take(3).all(|part| *part == pixel[0]));
    let pixels = split(0..if is_grey_bmp { 1 } else { colors })?;
    let is_bilevel = (format == Some(ImageFormat::Png) && bytes.get(24) == Some(&1))
        || bytes.starts_with(b"P1")
        || bytes.starts_with(b"P4");
    Ok(Picture {
        pixels: if is_bilevel { pixels.cast(Class::Logical)? } else { pixels },
        map: Value::empty(),
        alpha: split(colors..channels)?,
    })
}

/// Where a JPEG's closing mark is. The decoder fills in what a file without one lacks, and says
/// nothing.
fn jpeg_end(bytes: &[u8]) -> Option<usize> {
    const START_OF_SCAN: u8 = 0xda;
    // The segments before the scan may hold a thumbnail, with a mark of its own.
    let mut at = 2;
    while let [0xff, marker @ ..=0xfe, high, low, ..] = *bytes.get(at..)?
        && marker != START_OF_SCAN
    {
        at += 2 + usize::from(u16::from_be_bytes([high, low]));
    }
    memchr::memmem::find(&bytes[at..], b"\xff\xd9").map(|offset| at + offset)
}

/// The colours of an indexed image. A BMP's list of all the greys stands for no list.
fn palette(bytes: &[u8], format: Option<ImageFormat>) -> Option<Vec<[u8; 3]>> {
    match format? {
        ImageFormat::Png => {
            let reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
            let palette = reader
                .info()
                .palette
                .as_ref()
                .filter(|_| reader.info().color_type == png::ColorType::Indexed)?;
            Some(palette.as_chunks().0.to_vec())
        }
        ImageFormat::Gif => {
            let mut reader = gif::Decoder::new(bytes).ok()?;
            reader.next_frame_info().ok()?;
            Some(reader.palette().ok()?.as_chunks().0.to_vec())
        }
        ImageFormat::Bmp => {
            // The decoder pads the list to 256 colours, so the count comes from the header.
            let depth = *bytes.get(28)?;
            let used = u32::from_le_bytes(*bytes.get(46..)?.first_chunk()?) as usize;
            let decoder = bmp::BmpDecoder::new(Cursor::new(bytes)).ok()?;
            let count = if used == 0 { 1 << depth.min(8) } else { used };
            let colors: Vec<[u8; 3]> = decoder.get_palette()?.iter().take(count).copied().collect();
            (!colors.iter().copied().eq((0..=255).map(|grey| [grey; 3]))).then_some(colors)
        }
        _ => None,
    }
}

/// The samples of a value from 0 to 1, whatever its class.
pub fn intensities(value: &Value) -> Result<Array<f64>> {
    let (low, high) =
        value.class().integer_bounds().map_or((0.0, 1.0), |(low, high)| (low as f64, high as f64));
    value.to_real()?.map(|sample| (sample - low) / (high - low))
}

/// The row of a colormap for each pixel, from 0. Integer classes count from 0 and the others from
/// 1.
pub fn map_rows(indices: &Value, count: usize) -> Result<Array<usize>> {
    let first = f64::from(indices.class().is_float());
    indices.to_real()?.map(|index| ((index - first) as usize).min(count.saturating_sub(1)))
}

impl Picture {
    fn to_image(&self, is_deep: bool) -> Result<DynamicImage> {
        let rows = self.pixels.rows();
        let cols = self.pixels.cols();
        let plane = self.pixels.rows() * self.pixels.cols();
        let mut samples = intensities(&self.pixels)?.into_vec();
        if !self.map.is_empty() {
            let map = self.map.to_real()?;
            let entries = map_rows(&self.pixels, self.map.rows())?;
            samples = (0..3)
                .flat_map(|part| {
                    entries.iter().map(|&entry| *map.at(entry, part)).collect::<Vec<_>>()
                })
                .collect();
        }
        samples.extend_from_slice(&intensities(&self.alpha)?);
        let channels = samples.len() / plane;
        let interleaved = (0..samples.len()).map(|k| {
            samples[k / channels / cols + k / channels % cols * rows + k % channels * plane]
        });
        let [width, height] = self.size()?;
        macro_rules! image_of {
            ($type:ty) => {{
                let data: Vec<$type> = interleaved
                    .map(|sample| <$type>::from_f64(sample * f64::from(<$type>::MAX)))
                    .collect();
                match channels {
                    1 => ImageBuffer::<Luma<$type>, _>::from_raw(width, height, data)
                        .map(DynamicImage::from),
                    2 => ImageBuffer::<LumaA<$type>, _>::from_raw(width, height, data)
                        .map(DynamicImage::from),
                    3 => ImageBuffer::<Rgb<$type>, _>::from_raw(width, height, data)
                        .map(DynamicImage::from),
                    _ => ImageBuffer::<Rgba<$type>, _>::from_raw(width, height, data)
                        .map(DynamicImage::from),
                }
            }};
        }
        if is_deep { image_of!(u16) } else { image_of!(u8) }
            .ok_or_else(|| err!("the image has an impossible size"))
    }

    fn check(&self) -> Result<()> {
        let shape = self.pixels.shape();
        let has_map = !self.map.is_empty();
        let has_sound_pages =
            shape.len() <= 3 && (shape.dim(2) == 1 || shape.dim(2) == 3 && !has_map);
        if self.pixels.is_empty()
            || !has_sound_pages
            || has_map && !(self.map.shape().is_matrix() && self.map.cols() == 3)
        {
            bail!(
                "the image must be a matrix or have three pages, and a map must have three columns"
            );
        }
        if !self.alpha.is_empty() && self.alpha.shape() != Shape::matrix(shape[0], shape[1]) {
            bail!("the alpha channel must have the size of the image");
        }
        Ok(())
    }

    pub fn encode(&self, format: ImageFormat, quality: u8) -> Result<Vec<u8>> {
        self.check()?;
        let indexed = if matches!(format, ImageFormat::Png | ImageFormat::Bmp) {
            self.indexed()?
        } else {
            None
        };
        match (format, indexed) {
            (ImageFormat::Png, Some(indexed)) => return self.encode_indexed_png(&indexed),
            (ImageFormat::Bmp, Some(Indexed { entries, palette })) => {
                let [width, height] = self.size()?;
                let mut bytes = Vec::new();
                let mut encoder = bmp::BmpEncoder::new(&mut bytes);
                encoder
                    .encode_with_palette(
                        &entries,
                        width,
                        height,
                        image::ExtendedColorType::L8,
                        Some(&palette),
                    )
                    .map_err(failed)?;
                return Ok(bytes);
            }
            _ => {}
        }
        let is_deep = self.pixels.class() == Class::Uint16
            && self.map.is_empty()
            && matches!(format, ImageFormat::Png | ImageFormat::Tiff);
        let image = self.to_image(is_deep)?;
        let mut bytes = Cursor::new(Vec::new());
        match format {
            ImageFormat::Jpeg => {
                image.write_with_encoder(jpeg::JpegEncoder::new_with_quality(&mut bytes, quality))
            }
            _ => image.write_to(&mut bytes, format),
        }
        .map_err(failed)?;
        Ok(bytes.into_inner())
    }

    /// The width and the height.
    fn size<T: TryFrom<usize>>(&self) -> Result<[T; 2]> {
        let fit = |len: usize| {
            T::try_from(len).map_err(|_| err!("the image is too large for this format"))
        };
        Ok([fit(self.pixels.cols())?, fit(self.pixels.rows())?])
    }

    /// The image as entries of a palette, if it has a short map or is logical.
    fn indexed(&self) -> Result<Option<Indexed>> {
        let palette = match self.map.rows() {
            _ if !self.alpha.is_empty() => return Ok(None),
            1..=256 => self
                .map
                .to_real()?
                .transposed()?
                .map(|part| u8::from_f64(part * 255.0))?
                .as_chunks()
                .0
                .to_vec(),
            0 if self.pixels.class() == Class::Logical && self.pixels.shape().is_matrix() => {
                BLACK_AND_WHITE.to_vec()
            }
            _ => return Ok(None),
        };
        let entries = map_rows(&self.pixels, palette.len())?
            .map(|&entry| entry as u8)?
            .transposed()?
            .into_vec();
        Ok(Some(Indexed { entries, palette }))
    }

    /// A PNG with a palette, or of single bits if there is no map.
    fn encode_indexed_png(&self, Indexed { entries, palette }: &Indexed) -> Result<Vec<u8>> {
        let [width, height] = self.size()?;
        let cols = self.pixels.cols();
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        let mut data = entries.clone();
        if self.map.is_empty() {
            encoder.set_depth(png::BitDepth::One);
            let packed = |bits: &[u8]| {
                bits.iter().zip((0..8).rev()).map(|(bit, place)| bit << place).sum::<u8>()
            };
            data = entries.chunks(cols).flat_map(|row| row.chunks(8).map(packed)).collect();
        } else {
            encoder.set_color(png::ColorType::Indexed);
            encoder.set_palette(palette.as_flattened());
        }
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&data).and_then(|()| writer.finish()))
            .map_err(failed)?;
        Ok(bytes)
    }

    /// A GIF of this frame, after those of an `earlier` file. It plays `loops` more times, or for
    /// ever if that is 0.
    pub fn encode_frame(
        &self,
        seconds: f64,
        loops: Option<u16>,
        earlier: Option<&[u8]>,
    ) -> Result<Vec<u8>> {
        self.check()?;
        let [width, height] = self.size()?;
        let mut bytes = Vec::new();
        let mut frame = match self.indexed()? {
            Some(Indexed { entries, palette }) => gif::Frame::from_palette_pixels(
                width,
                height,
                entries,
                palette.as_flattened(),
                None,
            ),
            None => gif::Frame::from_rgba_speed(
                width,
                height,
                &mut self.to_image(false)?.to_rgba8(),
                20,
            ),
        };
        (frame.delay, frame.dispose) =
            (u16::from_f64(seconds * 100.0), gif::DisposalMethod::Background);
        let mut encoder = gif::Encoder::new(&mut bytes, width, height, &[]).map_err(failed)?;
        if let Some(loops) = loops.filter(|_| earlier.is_none()) {
            encoder
                .set_repeat(if loops == 0 {
                    gif::Repeat::Infinite
                } else {
                    gif::Repeat::Finite(loops)
                })
                .map_err(failed)?;
        }
        encoder.write_frame(&frame).map_err(failed)?;
        drop(encoder);
        let Some(earlier) = earlier else { return Ok(bytes) };
        // The frame has its own palette, so it can follow the others once the headers and the
        // closing `;` are cut.
        let frames = earlier
            .strip_suffix(b";")
            .filter(|frames| frames.starts_with(b"GIF") && frames.get(6..10) == bytes.get(6..10));
        let shared_palette = if bytes[10] & 0x80 == 0 { 0 } else { 6 << (bytes[10] & 7) };
        Ok([
            frames.ok_or_else(|| err!("a frame can be added only to a GIF of its own size"))?,
            &bytes[13 + shared_palette..],
        ]
        .concat())
    }
}
