//! The embedded typeface and its measurements.

use std::sync::LazyLock;

use ttf_parser::Face;
use unicode_width::UnicodeWidthChar;

use super::Run;

pub const FAMILY: &str = "DejaVu Sans";

/// The regular, bold, oblique and bold oblique faces.
pub fn files() -> [&'static [u8]; 4] {
    use dejavu::sans;
    [sans::regular(), sans::bold(), sans::oblique(), sans::bold_oblique()]
}

static FACES: LazyLock<[Face<'static>; 4]> = LazyLock::new(|| {
    files().map(|file| Face::parse(file, 0).expect("the embedded fonts are sound"))
});

fn face(run: &Run) -> &'static Face<'static> {
    &FACES[usize::from(run.is_bold) + 2 * usize::from(run.is_italic)]
}

pub fn lacks(character: char) -> bool {
    FACES[0].glyph_index(character).is_none()
}

/// The characters of a run that the embedded typeface lacks.
pub fn missing(run: &Run) -> impl Iterator<Item = char> {
    run.text.chars().filter(|&character| face(run).glyph_index(character).is_none())
}

/// The height of a run's tallest glyph above the line's baseline.
pub fn top(run: &Run) -> f64 {
    let face = face(run);
    let top = |character: char| match face.glyph_index(character) {
        Some(glyph) => face
            .glyph_bounding_box(glyph)
            .map_or(0.0, |ink| f64::from(ink.y_max) / f64::from(face.units_per_em())),
        None => 0.85,
    };
    run.rise + run.size * run.text.chars().map(top).fold(0.55, f64::max)
}

pub fn width(run: &Run) -> f64 {
    let face = face(run);
    let advance = |character: char| match face
        .glyph_index(character)
        .and_then(|glyph| face.glyph_hor_advance(glyph))
    {
        Some(units) => f64::from(units) / f64::from(face.units_per_em()),
        None => (0.6 * character.width().unwrap_or(0) as f64).min(1.0),
    };
    run.size * run.text.chars().map(advance).sum::<f64>()
}
