//! Chooses the column width and precision that all floating-point elements of a value share.

use super::digits::{self, pad_left};
use super::{Format, Notation, fraction};
use crate::value::{C64, Range, is_na};

const SINGLE_DIGITS: usize = 8;
const FRACTION_WIDTH: usize = 9;
const SCALAR_FRACTION_LENGTH: usize = 11;
/// Room for `-Inf`.
const NON_FINITE_WIDTH: usize = 4;

/// The statistics of a set of numbers that determine their layout.
#[derive(Clone, Copy)]
pub struct NumberStats {
    /// The [`magnitude`] of the largest and of the smallest.
    largest: i32,
    smallest: i32,
    whole: bool,
    finite: bool,
}

/// The number of digits before the decimal point or, for a number below 1, minus the number of
/// zeros after it.
fn magnitude(x: f64) -> i32 {
    if x == 0.0 || !x.is_finite() { 0 } else { x.abs().log10().floor() as i32 + 1 }
}

impl NumberStats {
    pub fn of_scalar(x: f64) -> Self {
        let digits = magnitude(x);
        Self {
            largest: digits,
            smallest: digits,
            whole: !x.is_finite() || x.fract() == 0.0,
            finite: x.is_finite(),
        }
    }

    pub fn of_complex_scalar(z: C64) -> Self {
        let re = Self::of_scalar(z.re);
        let im = Self::of_scalar(z.im);
        Self { smallest: re.smallest.min(im.smallest), ..re.with_imaginary(im) }
    }

    /// As in Octave, a single Inf or NaN makes the layout ignore the magnitudes of all other
    /// elements.
    pub fn of_elements(elements: impl Iterator<Item = f64>) -> Self {
        let stats = Self::of_parts(elements);
        if stats.finite { stats } else { Self { largest: 0, smallest: 0, ..stats } }
    }

    pub fn of_complex_elements(elements: &[C64]) -> Self {
        Self::of_parts(elements.iter().map(|z| z.re))
            .with_imaginary(Self::of_parts(elements.iter().map(|z| z.im)))
    }

    /// As in Octave, whether a number is an integer is tested in single precision.
    pub fn of_parts(parts: impl Iterator<Item = f64>) -> Self {
        let mut least = f64::INFINITY;
        let mut most = 0.0f64;
        let mut whole = true;
        let mut finite = true;
        for x in parts {
            if x.is_finite() {
                least = least.min(x.abs());
                most = most.max(x.abs());
                whole = whole && (x as f32).round() == x as f32;
            } else {
                finite = false;
            }
        }
        Self { largest: magnitude(most), smallest: magnitude(least), whole, finite }
    }

    pub fn of_range(range: &Range) -> Self {
        let ends = Self::of_elements([range.start(), range.stop()].into_iter());
        Self { whole: range.start().fract() == 0.0 && range.step().fract() == 0.0, ..ends }
    }

    fn with_imaginary(self, im: Self) -> Self {
        Self {
            largest: self.largest.max(im.largest),
            smallest: self.smallest.max(im.smallest),
            whole: self.whole && im.whole,
            finite: self.finite && im.finite,
        }
    }

    /// The common scale factor, if the format uses one: the power of ten that leaves the largest
    /// number with one digit before the point.
    pub fn common_scale(self, format: &Format) -> Option<f64> {
        (format.scale_factor && format.notation == Notation::Automatic && !self.whole)
            .then(|| 10f64.powi(if self.largest == 0 { 0 } else { self.largest - 1 }))
    }

    pub fn scaled(self) -> Self {
        Self { largest: 1, smallest: 1, ..self }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ValueKind {
    RealScalar,
    ComplexScalar,
    Matrix,
    Range,
}

#[derive(Clone, Copy)]
enum Style {
    Fixed { places: usize },
    Exponent { places: usize },
    Engineering { places: usize, exponent_digits: usize },
    General { precision: usize },
    Fraction { length: usize },
    Hex,
    Bit,
    Sign { marks: [u8; 3], is_scalar: bool },
    Free,
}

#[derive(Clone, Copy)]
pub struct Layout {
    style: Style,
    /// The width of a real number or a real part, including its sign.
    width: usize,
    imaginary_width: usize,
    single: bool,
    uppercase: bool,
}

impl Layout {
    pub fn new(stats: NumberStats, value_kind: ValueKind, single: bool, format: &Format) -> Self {
        let capacity = if single { SINGLE_DIGITS } else { Format::LONG_PRECISION };
        let precision = format.precision.clamp(1, capacity);
        let (style, width) =
            style_and_width(stats, value_kind, precision, capacity, format.notation);
        let imaginary_width = match style {
            Style::General { .. } if format.notation == Notation::General => width,
            Style::Fraction { .. } => width,
            _ => width.saturating_sub(1),
        };
        Self { style, width, imaginary_width, single, uppercase: format.uppercase }
    }

    /// The text between two columns.
    pub fn separator(&self) -> &'static [u8] {
        match self.style {
            Style::Sign { .. } => b"",
            Style::Free => b" ",
            _ => b"  ",
        }
    }

    /// The width of one element. `None` where rows are never split.
    pub fn element_width(&self, complex: bool) -> Option<usize> {
        let bytes = if self.single { 4 } else { 8 };
        let (real, imaginary) = match self.style {
            Style::Sign { .. } | Style::Free => return None,
            Style::Hex => (2 * bytes, 2 * bytes),
            Style::Bit => (8 * bytes, 8 * bytes),
            _ => (self.width, self.imaginary_width),
        };
        Some(if complex { real + " + ".len() + imaginary + "i".len() } else { real })
    }

    /// The element width that Octave assumes when it splits long rows. For complex numbers it
    /// differs slightly from the real width.
    pub fn width_for_splitting(&self, complex: bool) -> Option<usize> {
        self.element_width(complex).map(|width| match self.style {
            _ if !complex => width,
            Style::Hex | Style::Bit => width - 2,
            _ => width + 1,
        })
    }

    pub fn real(&self, out: &mut Vec<u8>, x: f64) {
        self.number(out, x, self.width);
    }

    pub fn complex(&self, out: &mut Vec<u8>, z: C64) {
        match self.style {
            Style::Sign { is_scalar: false, .. } => self.real(out, z.norm()),
            Style::Sign { .. } if z.im == 0.0 => self.real(out, z.re),
            Style::Sign { .. } => out.push(if z.re == 0.0 { b'i' } else { b'c' }),
            Style::Free => {
                out.push(b'(');
                self.real(out, z.re);
                out.push(b',');
                self.real(out, z.im);
                out.push(b')');
            }
            _ => {
                let (joint, imaginary) = match self.style {
                    Style::Hex | Style::Bit => ("  ", z.im),
                    _ if z.im.is_sign_negative() && !z.im.is_nan() => (" - ", -z.im),
                    _ => (" + ", z.im),
                };
                self.real(out, z.re);
                out.extend_from_slice(joint.as_bytes());
                self.number(out, imaginary, self.imaginary_width);
                out.push(b'i');
            }
        }
    }

    fn number(&self, out: &mut Vec<u8>, x: f64, width: usize) {
        let start = out.len();
        let (bits, bit_count) =
            if self.single { ((x as f32).to_bits().into(), 32) } else { (x.to_bits(), 64) };
        match self.style {
            Style::Hex => digits::append(out, format_args!("{bits:00$x}", bit_count / 4)),
            Style::Bit => digits::append(out, format_args!("{bits:0bit_count$b}")),
            Style::Sign { marks, .. } => out.push(sign_mark(marks, x)),
            Style::Fraction { length } if !is_na(x) => {
                let length = length - usize::from(width == 0 && x < 0.0);
                let text = fraction(x, length, self.single)
                    .filter(|text| width == 0 || text.len() <= width);
                out.extend_from_slice(text.as_deref().unwrap_or("*").as_bytes());
            }
            Style::Fraction { .. } => out.extend_from_slice(b"NA"),
            _ if !x.is_finite() => out.extend_from_slice(digits::non_finite_name(x)),
            _ if x == 0.0 => out.push(b'0'),
            Style::Fixed { places } => digits::fixed(out, x, places),
            Style::Exponent { places } => digits::scientific(out, x, places),
            Style::General { precision } => digits::general(out, x, precision),
            Style::Free => digits::general(out, x, 6),
            Style::Engineering { places, exponent_digits } => {
                let exponent = (magnitude(x) - 1).div_euclid(3) * 3;
                let power = 10f64.powf(exponent.max(f64::MIN_10_EXP).into());
                let mantissa = x / power * 10f64.powi((f64::MIN_10_EXP - exponent).max(0));
                digits::fixed(
                    out,
                    if self.single { f64::from(mantissa as f32) } else { mantissa },
                    places,
                );
                if exponent_digits == 2 {
                    // The mantissa keeps its width even if the exponent is longer than the column
                    // allows for.
                    pad_left(out, start, places + "-123.".len() + width - self.width, b' ');
                }
                digits::exponent_suffix(out, exponent, exponent_digits);
            }
        }
        if self.uppercase && (x.is_finite() || matches!(self.style, Style::Hex)) {
            out[start..].make_ascii_uppercase();
        }
        pad_left(out, start, width, b' ');
    }
}

pub fn sign_mark([positive, negative, other]: [u8; 3], x: f64) -> u8 {
    match x {
        _ if x > 0.0 => positive,
        _ if x < 0.0 => negative,
        _ => other,
    }
}

fn style_and_width(
    stats: NumberStats,
    value_kind: ValueKind,
    precision: usize,
    capacity: usize,
    notation: Notation,
) -> (Style, usize) {
    let is_scalar = matches!(value_kind, ValueKind::RealScalar | ValueKind::ComplexScalar);
    // A real scalar reserves no column for a sign, and a range reserves two.
    let with_sign = |width: usize| match value_kind {
        ValueKind::RealScalar if !stats.finite => "NaN".len(),
        ValueKind::RealScalar => width,
        ValueKind::ComplexScalar | ValueKind::Matrix => width + 1,
        ValueKind::Range => width + 2,
    };
    let places = precision - 1;
    let long_exponent =
        stats.largest > 100 || (stats.smallest <= -100 && notation != Notation::Exponent);
    let exponent_width =
        precision + 5 + usize::from(long_exponent && value_kind != ValueKind::RealScalar);
    let exponent = (Style::Exponent { places }, with_sign(exponent_width));
    match notation {
        Notation::Automatic => {
            let room = (precision * 3 / 2).min(capacity);
            if stats.whole {
                return whole_numbers(stats, value_kind, room).unwrap_or(exponent);
            }
            let (before, after) = digits_around_point(stats, precision);
            if before + after > room {
                exponent
            } else {
                (Style::Fixed { places: after }, with_sign(before + 1 + after))
            }
        }
        Notation::Exponent => exponent,
        Notation::Engineering if value_kind == ValueKind::RealScalar => {
            (Style::Engineering { places, exponent_digits: 3 }, with_sign(precision + 6))
        }
        Notation::Engineering => {
            (Style::Engineering { places, exponent_digits: 2 }, with_sign(exponent_width + 2))
        }
        Notation::General => (
            Style::General { precision },
            precision + if value_kind == ValueKind::RealScalar { 0 } else { 6 },
        ),
        Notation::Bank if value_kind == ValueKind::RealScalar => (Style::Fixed { places: 2 }, 3),
        Notation::Bank
            if value_kind == ValueKind::Range && stats.largest.max(stats.smallest) == 0 =>
        {
            (Style::Fixed { places: 2 }, 4)
        }
        Notation::Bank => (Style::Fixed { places: 2 }, stats.largest.max(1) as usize + 4),
        Notation::Rational if is_scalar => (Style::Fraction { length: SCALAR_FRACTION_LENGTH }, 0),
        Notation::Rational => (Style::Fraction { length: FRACTION_WIDTH }, FRACTION_WIDTH),
        Notation::Hex => (Style::Hex, 0),
        Notation::Bit => (Style::Bit, 0),
        Notation::Sign(marks) => (Style::Sign { marks, is_scalar }, 0),
        Notation::Free => (Style::Free, 0),
    }
}

/// The style and width for integer values, or `None` if they need more than `room` digits.
fn whole_numbers(stats: NumberStats, value_kind: ValueKind, room: usize) -> Option<(Style, usize)> {
    let digits = stats.largest.max(1) as usize;
    if value_kind == ValueKind::RealScalar {
        return (digits <= room)
            .then_some((Style::Fixed { places: 0 }, if stats.finite { 0 } else { "NaN".len() }));
    }
    let width = (digits + 1).max(if stats.finite { 0 } else { NON_FINITE_WIDTH });
    (width <= room).then_some((Style::General { precision: width }, width))
}

/// The digits before and after the point that show both the largest and the smallest number well.
fn digits_around_point(stats: NumberStats, precision: usize) -> (usize, usize) {
    let after = |digits: i32| match usize::try_from(digits) {
        Ok(0) => precision - 1,
        Ok(digits) if digits < precision => precision - digits,
        Ok(_) => precision,
        Err(_) => precision + digits.unsigned_abs() as usize,
    };
    (
        stats.largest.max(stats.smallest).max(1) as usize,
        after(stats.largest).max(after(stats.smallest)),
    )
}
