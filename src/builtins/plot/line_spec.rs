//! Line specs such as `r--o`, which give a colour, a line style and a marker at once.

use crate::plot::color::{self, Rgb};
use crate::plot::model::{Object, Property};

/// Longer spellings come before their prefixes, so that the first match is the longest.
const STYLES: [&str; 4] = ["--", "-.", "-", ":"];
const MARKERS: [&str; 19] = [
    "square",
    "diamond",
    "pentagram",
    "hexagram",
    "+",
    "o",
    "*",
    ".",
    "x",
    "|",
    "_",
    "s",
    "d",
    "^",
    "v",
    ">",
    "<",
    "p",
    "h",
];

#[derive(Clone, Debug, Default)]
pub struct LineSpec {
    pub color: Option<Rgb>,
    pub style: Option<&'static str>,
    pub marker: Option<&'static str>,
    /// The legend label that stood between semicolons.
    pub label: Option<String>,
}

impl LineSpec {
    /// Parses a line spec. Capitals are accepted, unless that would misread a word such as `Box`,
    /// which would have two markers or two colours.
    pub fn parse(text: &str) -> Option<Self> {
        Self::parse_exact(text).or_else(|| {
            let spec = Self::parse_exact(&text.to_ascii_lowercase())?;
            let letters = text.chars().filter(|&c| c.is_alphabetic()).count();
            let marker = spec.marker.filter(|marker| marker.starts_with(char::is_alphabetic));
            let meant = usize::from(spec.color.is_some()) + marker.map_or(0, str::len);
            (letters == meant).then_some(spec)
        })
    }

    fn parse_exact(mut text: &str) -> Option<Self> {
        let mut spec = Self::default();
        while !text.is_empty() {
            let starting =
                |words: &[&'static str]| words.iter().copied().find(|word| text.starts_with(word));
            let length = if let Some(rest) = text.strip_prefix(';') {
                spec.label.insert(rest.split_once(';')?.0.to_owned()).len() + 2
            } else if let Some(style) = starting(&STYLES) {
                spec.style.insert(style).len()
            } else if let Some(marker) = starting(&MARKERS) {
                spec.marker.insert(marker).len()
            } else if let Some((rgb, length)) = color::parse_prefix(text) {
                spec.color = Some(rgb);
                length
            } else {
                text.starts_with(' ').then_some(1)?
            };
            text = &text[length..];
        }
        Some(spec)
    }

    /// Sets the style and marker of a plot. A marker alone means no line, if `marker_hides_line`.
    pub fn apply(&self, plot: &mut Object, marker_hides_line: bool) {
        if let Some(style) =
            self.style.or(self.marker.filter(|_| marker_hides_line).map(|_| "none"))
        {
            plot.put(Property::LineStyle, style);
        }
        if let Some(marker) = self.marker {
            plot.put(Property::Marker, marker);
        }
        if let Some(label) = &self.label {
            plot.put(Property::DisplayName, label.as_str());
        }
    }
}
