//! WAV files to arrays and back.

mod adpcm;
mod read;

use std::io::Cursor;

use hound::{SampleFormat, WavSpec, WavWriter};
pub use read::{Sound, read};

use crate::error::{Error, Result, err};
use crate::value::Array;

fn failed(error: hound::Error) -> Error {
    err!("{error}")
}

/// 32 bits are written as floating point, and fewer as integers.
pub fn write(samples: &Array<f64>, rate: u32, bits: u16) -> Result<Vec<u8>> {
    let is_row = samples.shape().is_row();
    let channels = u16::try_from(if is_row { 1 } else { samples.cols() })
        .ok()
        .filter(|channels| (1..=1024).contains(channels));
    let fits = |channels: &u16| {
        u64::from(rate) * u64::from(*channels) * 4 <= u64::from(u32::MAX) && samples.len() < 1 << 29
    };
    let channels = channels.filter(fits).ok_or_else(|| {
        err!("there must be a column for each of 1 to 1024 channels, within WAV's 4 GB")
    })?;
    let sample_format = if bits == 32 { SampleFormat::Float } else { SampleFormat::Int };
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = WavWriter::new(
        &mut bytes,
        WavSpec { channels, sample_rate: rate, bits_per_sample: bits, sample_format },
    )
    .map_err(failed)?;
    let scale = 2f64.powi(i32::from(bits) - 1);
    for &sample in samples.transposed()?.iter() {
        match sample_format {
            SampleFormat::Float => writer.write_sample(sample as f32),
            SampleFormat::Int => {
                writer.write_sample((sample * scale).floor().clamp(-scale, scale - 1.0) as i32)
            }
        }
        .map_err(failed)?;
    }
    writer.finalize().map_err(failed)?;
    Ok(bytes.into_inner())
}
