//! The two kinds of ADPCM in WAV files. Each block stands alone, and gives 16-bit samples with the
//! channels interleaved.

use audio_codec_algorithms::{AdpcmImaState, decode_adpcm_ima};

fn sample_at(bytes: &[u8], at: usize) -> i16 {
    i16::from_le_bytes([bytes[at], bytes[at + 1]])
}

/// IMA ADPCM: four bytes of state for each channel, and then four bytes of each channel in turn.
pub fn decode_ima(block: &[u8], channels: usize, out: &mut Vec<i16>) {
    let mut rounds = block.chunks_exact(4 * channels);
    let Some(header) = rounds.next() else { return };
    let state =
        |bytes: &[u8]| AdpcmImaState { predictor: sample_at(bytes, 0), step_index: bytes[2] };
    let mut states: Vec<AdpcmImaState> = header.chunks(4).map(state).collect();
    out.extend(states.iter().map(|state| state.predictor));
    for round in rounds {
        for nibble in 0..8 {
            for (state, bytes) in states.iter_mut().zip(round.chunks(4)) {
                out.push(decode_adpcm_ima(bytes[nibble / 2] >> (nibble % 2 * 4), state));
            }
        }
    }
}

/// Microsoft ADPCM: seven bytes of state for each channel, and then a nibble of each in turn.
pub fn decode_microsoft(block: &[u8], channels: usize, out: &mut Vec<i16>) {
    /// The weights of the last two samples in a prediction, in 256ths.
    const WEIGHTS: [[i32; 2]; 7] =
        [[256, 0], [512, -256], [0, 0], [192, 64], [240, 0], [460, -208], [392, -232]];
    /// How the step changes after a nibble of each size, in 256ths.
    const GROWTH: [i32; 9] = [230, 230, 230, 230, 307, 409, 512, 614, 768];
    let Some((header, data)) = block.split_at_checked(7 * channels) else { return };
    let field = |index: usize| {
        (0..channels)
            .map(move |channel| sample_at(header, (1 + 2 * index) * channels + 2 * channel))
    };
    let mut steps: Vec<i32> = field(0).map(i32::from).collect();
    out.extend(field(2).chain(field(1)));
    let nibbles = data.iter().flat_map(|&byte| [byte as i8 >> 4, (byte << 4) as i8 >> 4]);
    let count = 2 * data.len() / channels * channels;
    for (nibble, channel) in nibbles.take(count).zip((0..channels).cycle()) {
        let [near, far] = WEIGHTS[usize::from(header[channel]).min(WEIGHTS.len() - 1)];
        let earlier = |back: usize| i32::from(out[out.len() - back * channels]);
        let step = &mut steps[channel];
        let sample = ((near * earlier(1) + far * earlier(2)) >> 8) + i32::from(nibble) * *step;
        out.push(sample.clamp(i16::MIN.into(), i16::MAX.into()) as i16);
        *step = ((*step * GROWTH[usize::from(nibble.unsigned_abs())]) >> 8).clamp(16, 1 << 20);
    }
}
