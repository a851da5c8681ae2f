//! Colours, and the names that scripts give them.

/// Red, green and blue, each from 0 to 1.
pub type Rgb = [f64; 3];

pub const BLACK: Rgb = [0.0; 3];
pub const WHITE: Rgb = [1.0; 3];

/// The default colour order for successive plots.
pub const COLOR_ORDER: [Rgb; 7] = [
    [0.0, 0.447, 0.741],
    [0.85, 0.325, 0.098],
    [0.929, 0.694, 0.125],
    [0.494, 0.184, 0.556],
    [0.466, 0.674, 0.188],
    [0.301, 0.745, 0.933],
    [0.635, 0.078, 0.184],
];

const NAMED: [(char, &str, Rgb); 8] = [
    ('b', "blue", [0.0, 0.0, 1.0]),
    ('k', "black", BLACK),
    ('r', "red", [1.0, 0.0, 0.0]),
    ('g', "green", [0.0, 1.0, 0.0]),
    ('y', "yellow", [1.0, 1.0, 0.0]),
    ('m', "magenta", [1.0, 0.0, 1.0]),
    ('c', "cyan", [0.0, 1.0, 1.0]),
    ('w', "white", WHITE),
];

/// Parses a colour: a letter, a name or a prefix of one, `#rgb` or `#rrggbb`.
pub fn parse(text: &str) -> Option<Rgb> {
    let text = text.to_ascii_lowercase();
    if let Some(digits) = text.strip_prefix('#') {
        return parse_hex(digits);
    }
    let matches = |letter: char, name: &str| {
        text.chars().eq([letter]) || !text.is_empty() && name.starts_with(&text)
    };
    NAMED.iter().find(|(letter, name, _)| matches(*letter, name)).map(|entry| entry.2)
}

/// Parses a colour's name or letter at the start of `text`, and returns the colour and the length
/// matched.
pub fn parse_prefix(text: &str) -> Option<(Rgb, usize)> {
    let by_name = NAMED
        .iter()
        .find(|(_, name, _)| text.starts_with(name))
        .map(|(_, name, rgb)| (*rgb, name.len()));
    by_name.or_else(|| {
        NAMED.iter().find(|(letter, ..)| text.starts_with(*letter)).map(|entry| (entry.2, 1))
    })
}

fn parse_hex(digits: &str) -> Option<Rgb> {
    let bits = match digits.len() {
        3 => 4,
        6 => 8,
        _ => return None,
    };
    let packed = u32::from_str_radix(digits, 16).ok()?;
    let full = (1 << bits) - 1;
    Some([2, 1, 0].map(|place| f64::from(packed >> (bits * place) & full) / f64::from(full)))
}

/// An 8-bit colour with opacity, ready for rendering.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color {
    pub rgb: [u8; 3],
    pub opacity: f32,
}

impl Color {
    pub fn faded(self, opacity: f64) -> Self {
        Self { opacity: self.opacity * opacity.clamp(0.0, 1.0) as f32, ..self }
    }

    /// Blends this colour over `background` with the weight `strength`, giving an opaque colour.
    pub fn over(self, background: Color, strength: f64) -> Self {
        let mix = |k: usize| {
            f64::from(self.rgb[k]) * strength + f64::from(background.rgb[k]) * (1.0 - strength)
        };
        Self { rgb: [0, 1, 2].map(|k| mix(k).round() as u8), opacity: 1.0 }
    }
}

impl From<Rgb> for Color {
    fn from(rgb: Rgb) -> Self {
        Self { rgb: rgb.map(|part| (part * 255.0 + 0.5) as u8), opacity: 1.0 }
    }
}
