//! WAV files to arrays and back.

use std::io::Cursor;

use hound::{SampleFormat, WavReader, WavSpec, WavWriter};

use crate::error::{Error, Result, bail, err};
use crate::value::{Array, Class};

pub struct Sound {
    /// From -1 to 1, with a column for each channel.
    pub samples: Array<f64>,
    pub rate: u32,
    pub bits: u16,
    /// The class that holds the file's samples unchanged.
    pub native_class: Class,
}

fn failed(error: hound::Error) -> Error {
    err!("{error}")
}

fn full_scale(bits: u16) -> f64 {
    2f64.powi(i32::from(bits) - 1)
}

pub fn read(bytes: &[u8]) -> Result<Sound> {
    if !bytes.starts_with(b"RIFF") {
        bail!("only WAV files can be read");
    }
    let mut reader = WavReader::new(bytes).map_err(failed)?;
    let WavSpec { channels, sample_rate: rate, bits_per_sample: bits, sample_format } =
        reader.spec();
    let interleaved: hound::Result<Vec<f64>> = match sample_format {
        SampleFormat::Float => {
            reader.samples::<f32>().map(|sample| sample.map(f64::from)).collect()
        }
        SampleFormat::Int => reader
            .samples::<i32>()
            .map(|sample| Ok(f64::from(sample?) / full_scale(bits)))
            .collect(),
    };
    let interleaved = interleaved.map_err(failed)?;
    let channels = usize::from(channels.max(1));
    let native_class = match (sample_format, bits) {
        (SampleFormat::Float, _) => Class::Single,
        (_, ..=8) => Class::Uint8,
        (_, 9..=16) => Class::Int16,
        _ => Class::Int32,
    };
    let samples = Array::from_fn(interleaved.len() / channels, channels, |row, col| {
        interleaved[row * channels + col]
    })?;
    Ok(Sound { samples, rate, bits, native_class })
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
    for &sample in samples.transposed()?.iter() {
        let scale = full_scale(bits);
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
