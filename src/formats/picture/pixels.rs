//! An image as scripts hold it, and its conversions to and from rows of samples.

use std::ops::Range;

use crate::error::{Error, Result, bail, err};
use crate::value::{Array, Class, Element, Shape, Value};

/// The most bytes that the pages read from one file may take.
pub const MAX_IMAGE_BYTES: usize = 512 << 20;
pub const BLACK_AND_WHITE: [[u8; 3]; 2] = [[0; 3], [255; 3]];

/// With a `map`, the pixels are indices into its rows.
#[derive(Clone, Default)]
pub struct Picture {
    pub pixels: Value,
    pub map: Value,
    pub alpha: Value,
    /// The Exif code, from 1 to 8, of how to turn the pixels upright, if the file has one.
    pub orientation: Option<u8>,
}

/// Pixels in row-major order, as indices into a palette.
pub struct Indexed {
    pub entries: Vec<u8>,
    pub palette: Vec<[u8; 3]>,
}

pub fn failed(error: impl std::fmt::Display) -> Error {
    err!("{error}")
}

pub fn check_size(bytes: usize) -> Result<()> {
    if bytes > MAX_IMAGE_BYTES {
        bail!("its pixels take more than {} MiB", MAX_IMAGE_BYTES >> 20);
    }
    Ok(())
}

/// Extracts the `wanted` channels of interleaved, row-major samples as the pages of an array.
pub fn pages<T: Element>(
    samples: &[T],
    [rows, cols, channels]: [usize; 3],
    wanted: Range<usize>,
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

/// A byte for each sample of 1, 2, 4 or 8 bits, from rows that each start on a byte.
pub fn unpack_bits(packed: &[u8], bits: usize, samples_in_row: usize) -> Vec<u8> {
    let sample = |row: &[u8], at: usize| (row[at / 8] << (at % 8)) >> (8 - bits);
    let rows = packed.chunks_exact((samples_in_row * bits).div_ceil(8).max(1));
    rows.flat_map(|row| (0..samples_in_row).map(move |k| sample(row, k * bits))).collect()
}

/// Rows of zeros and ones as bits, each row starting on a byte.
pub fn pack_bits(flags: &[u8], cols: usize) -> Vec<u8> {
    let packed = |bits: &[u8]| bits.iter().zip((0..8).rev()).map(|(bit, at)| bit << at).sum::<u8>();
    flags.chunks(cols).flat_map(|row| row.chunks(8).map(packed)).collect()
}

/// The samples of an image scaled to the range 0 to 1, whatever its class.
pub fn intensities(value: &Value) -> Result<Array<f64>> {
    let (low, high) =
        value.class().integer_bounds().map_or((0.0, 1.0), |(low, high)| (low as f64, high as f64));
    value.to_real()?.map(|sample| (sample - low) / (high - low))
}

/// The 0-based colormap row of each pixel. Indices of an integer class start at 0, and
/// floating-point ones at 1.
pub fn map_rows(indices: &Value, count: usize) -> Result<Array<usize>> {
    let first = f64::from(indices.class().is_float());
    indices.to_real()?.map(|index| ((index - first) as usize).min(count.saturating_sub(1)))
}

impl Picture {
    /// The image with its colours in place of indices into a map.
    pub fn without_map(&self) -> Result<Self> {
        if self.map.is_empty() {
            return Ok(self.clone());
        }
        let map = self.map.to_real()?;
        let entries = map_rows(&self.pixels, map.rows())?;
        let shape = Shape::new(&[self.pixels.rows(), self.pixels.cols(), 3]);
        let sample =
            |k: usize| u8::from_f64(255.0 * map.at(entries[k % entries.len()], k / entries.len()));
        Ok(Self {
            pixels: Array::generate(shape, sample)?.into(),
            map: Value::empty(),
            ..self.clone()
        })
    }

    /// The interleaved, row-major samples, including alpha, scaled from 0 to `white`. Also returns
    /// the number of channels.
    pub(super) fn interleaved<T: Element>(&self, white: f64) -> Result<(Vec<T>, usize)> {
        let rows = self.pixels.rows();
        let cols = self.pixels.cols();
        let mut samples = intensities(&self.without_map()?.pixels)?.into_vec();
        samples.extend_from_slice(&intensities(&self.alpha)?);
        let channels = samples.len() / (rows * cols);
        let sample = |k: usize| {
            let pixel = k / channels;
            T::from_f64(white * samples[pixel / cols + (pixel % cols + k % channels * cols) * rows])
        };
        Ok((crate::limits::try_collect((0..samples.len()).map(sample))?, channels))
    }

    pub(super) fn is_16_bit(&self) -> bool {
        self.pixels.class() == Class::Uint16 && self.map.is_empty()
    }

    /// The width and the height.
    pub(super) fn size<T: TryFrom<usize>>(&self) -> Result<[T; 2]> {
        let fit = |len: usize| {
            T::try_from(len).map_err(|_| err!("the image is too large for this format"))
        };
        Ok([fit(self.pixels.cols())?, fit(self.pixels.rows())?])
    }

    /// The image in indexed form, if it has a colormap of at most 256 colours or is logical.
    pub(super) fn indexed(&self) -> Result<Option<Indexed>> {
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
}
