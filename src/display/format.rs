//! The settings that decide how values are shown.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// Fixed point where it fits, and an exponent elsewhere.
    Automatic,
    Exponent,
    General,
    Engineering,
    Bank,
    Rational,
    Hex,
    Bit,
    /// The characters for a positive element, a negative one and any other.
    Sign([u8; 3]),
    /// No alignment.
    Free,
}

/// The display settings, from `format` and related functions.
#[derive(Clone, Debug)]
pub struct Format {
    pub notation: Notation,
    /// What `format` calls the notation and precision, as in `shortg`.
    pub name: String,
    /// The number of significant digits. A single displays at most 8.
    pub precision: usize,
    pub compact: bool,
    pub uppercase: bool,
    /// Whether a matrix is shown with a common scale factor.
    pub scale_factor: bool,
    pub split_long_rows: bool,
    pub empty_dimensions: bool,
    /// How many levels of nested structs show their contents.
    pub struct_levels: usize,
    pub struct_array_contents: bool,
    /// The columns of the terminal, where output goes to one.
    pub terminal_width: Option<usize>,
}

impl Format {
    pub const SHORT_PRECISION: usize = 5;
    pub const LONG_PRECISION: usize = 16;
}

impl Default for Format {
    fn default() -> Self {
        Self {
            notation: Notation::Automatic,
            name: "short".into(),
            precision: Self::SHORT_PRECISION,
            compact: false,
            uppercase: false,
            scale_factor: false,
            split_long_rows: true,
            empty_dimensions: true,
            struct_levels: 2,
            struct_array_contents: false,
            terminal_width: None,
        }
    }
}
