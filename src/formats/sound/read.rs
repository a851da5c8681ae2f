//! Reads WAV files, also in their big-endian (RIFX) and 64-bit (RF64) forms.

use audio_codec_algorithms::{decode_alaw, decode_ulaw};

use super::adpcm;
use crate::error::{Result, bail, err};
use crate::formats::raw::Endian;
use crate::limits::try_with_capacity;
use crate::value::{Array, Class};

/// The format codes of sample encodings.
const PCM: u64 = 1;
const MICROSOFT_ADPCM: u64 = 2;
const FLOAT: u64 = 3;
const A_LAW: u64 = 6;
const MU_LAW: u64 = 7;
const IMA_ADPCM: u64 = 0x11;
/// The actual format code is in the extension of the format chunk.
const EXTENSIBLE: u64 = 0xfffe;

/// The length of data that was streamed, or that is too long for 32 bits.
const UNKNOWN_LENGTH: u64 = 0xffff_ffff;

pub struct Sound {
    /// From -1 to 1, with a column for each channel.
    pub samples: Array<f64>,
    pub rate: u32,
    /// `None` for compressed samples.
    pub bits: Option<u16>,
    /// The class that holds the file's samples unchanged.
    pub native_class: Class,
    /// The value in that class of a full-scale sample, measured from silence.
    pub full_scale: f64,
    /// Whether the file ends before its data does.
    pub is_cut_short: bool,
}

/// The unsigned number in up to eight bytes.
#[inline]
fn unsigned(bytes: &[u8], endian: Endian) -> u64 {
    let shift_in = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
    match endian {
        Endian::Big => bytes.iter().fold(0, shift_in),
        Endian::Little => bytes.iter().rev().fold(0, shift_in),
    }
}

/// The chunks of a file that matter here.
#[derive(Default)]
struct Chunks<'a> {
    format: &'a [u8],
    data: Option<&'a [u8]>,
    /// The number of samples in each channel of compressed data.
    frames: Option<usize>,
    is_cut_short: bool,
}

impl<'a> Chunks<'a> {
    fn find(bytes: &'a [u8], endian: Endian) -> Self {
        let mut chunks = Self::default();
        let mut long_length = None;
        let mut rest = &bytes[12..];
        while let Some((header, body)) = rest.split_at_checked(8) {
            let name = &header[..4];
            let length = unsigned(&header[4..], endian);
            // A recorder that streams, or was stopped, has not gone back to write the lengths.
            let is_unfinished =
                length == 0 && unsigned(&bytes[4..8], endian) + 8 < bytes.len() as u64;
            let length = match name {
                b"data" if length == UNKNOWN_LENGTH || is_unfinished => {
                    long_length.unwrap_or(body.len() as u64)
                }
                _ => length,
            };
            let (content, after) = body.split_at(length.min(body.len() as u64) as usize);
            match name {
                b"fmt " if chunks.format.is_empty() => chunks.format = content,
                b"fact" => chunks.frames = content.get(..4).map(|n| unsigned(n, endian) as usize),
                b"ds64" => long_length = content.get(8..16).map(|n| unsigned(n, endian)),
                b"data" if chunks.data.is_none() => {
                    chunks.data = Some(content);
                    chunks.is_cut_short = (content.len() as u64) < length;
                }
                _ => {}
            }
            // A chunk of odd length is followed by a zero, which some writers forget.
            rest = after.strip_prefix(b"\0").filter(|_| length % 2 == 1).unwrap_or(after);
        }
        chunks
    }
}

pub fn read(bytes: &[u8]) -> Result<Sound> {
    let endian = match (bytes.get(..4), bytes.get(8..12)) {
        (Some(b"RIFF" | b"RF64" | b"BW64"), Some(b"WAVE")) => Endian::Little,
        (Some(b"RIFX"), Some(b"WAVE")) => Endian::Big,
        _ => bail!("only WAV files can be read"),
    };
    let Chunks { format, data, frames, is_cut_short } = Chunks::find(bytes, endian);
    let field = |at: usize, length: usize| {
        let bytes = format
            .get(at..at + length)
            .ok_or_else(|| err!("its format chunk is missing or cut short"));
        bytes.map(|bytes| unsigned(bytes, endian))
    };
    let code = if field(0, 2)? == EXTENSIBLE { field(24, 4)? & 0xffff } else { field(0, 2)? };
    let channels = field(2, 2)? as usize;
    let rate = field(4, 4)? as u32;
    let block = field(12, 2)? as usize;
    let bits = field(14, 2)? as u16;
    let data = data.ok_or_else(|| err!("it has no data chunk"))?;
    let width = block.checked_div(channels).unwrap_or(0);
    let is_adpcm = matches!(code, MICROSOFT_ADPCM | IMA_ADPCM);
    let is_consistent = is_adpcm || width * channels == block && usize::from(bits) <= 8 * width;
    if width == 0 || rate == 0 || !is_consistent {
        bail!("its format chunk is damaged");
    }
    let decoded = |decode: &dyn Fn(&[u8]) -> f64| {
        let sample = |row: usize, col: usize| decode(&data[row * block + col * width..][..width]);
        Array::from_fn(data.len() / block, channels, sample)
    };
    let from_16_bits = |sample: i16| f64::from(sample) / 32_768.0;
    let samples = match (code, width) {
        (PCM, 1) => decoded(&|bytes| f64::from(bytes[0]) / 128.0 - 1.0),
        (PCM, 2..=8) => decoded(&|bytes| {
            (unsigned(bytes, endian) << (64 - 8 * width)) as i64 as f64 / -(i64::MIN as f64)
        }),
        (FLOAT, 4) => decoded(&|bytes| f32::from_bits(unsigned(bytes, endian) as u32).into()),
        (FLOAT, 8) => decoded(&|bytes| f64::from_bits(unsigned(bytes, endian))),
        (A_LAW, 1) => decoded(&|bytes| from_16_bits(decode_alaw(bytes[0]))),
        (MU_LAW, 1) => decoded(&|bytes| from_16_bits(decode_ulaw(bytes[0]))),
        _ if is_adpcm && bits == 4 => {
            let decode =
                if code == IMA_ADPCM { adpcm::decode_ima } else { adpcm::decode_microsoft };
            let mut all = try_with_capacity(2 * data.len())?;
            data.chunks(block).for_each(|block| decode(block, channels, &mut all));
            // The last block is padded, by less than its own length.
            let count = all.len() / channels;
            let count = frames.filter(|&n| n <= count && count - n < 2 * width).unwrap_or(count);
            Array::from_fn(count, channels, |row, col| from_16_bits(all[row * channels + col]))
        }
        _ => bail!("its samples, of format {code:#x} and {bits} bits, cannot be decoded"),
    }?;
    let native_class = match (code, width) {
        (PCM, 1) => Class::Uint8,
        (PCM, 2) => Class::Int16,
        (PCM, 3 | 4) => Class::Int32,
        (FLOAT, 4) => Class::Single,
        _ => Class::Double,
    };
    let full_scale = if native_class.is_integer() { 2f64.powi(8 * width as i32 - 1) } else { 1.0 };
    let bits = matches!(code, PCM | FLOAT).then_some(bits);
    Ok(Sound { samples, rate, bits, native_class, full_scale, is_cut_short })
}
