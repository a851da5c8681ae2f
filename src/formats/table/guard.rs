//! Keeps text in a table from being run as a formula by a spreadsheet.
//!
//! Such a cell is written with a leading apostrophe, which the readers remove. Text that already
//! looks guarded gets another, so that all text survives a round trip.

pub const GUARD: u8 = b'\'';

/// Whether a cell of this text must be written after a [`GUARD`].
pub fn needs_guard(text: &[u8]) -> bool {
    let text = &text[text.iter().take_while(|&&byte| byte == GUARD).count()..];
    let text = text.trim_ascii_start();
    let is_number = || fast_float2::parse::<f64, _>(text).is_ok_and(f64::is_finite);
    matches!(text, [b'=' | b'+' | b'-' | b'@', _, ..]) && !is_number()
}

pub fn is_guarded(cell: &[u8]) -> bool {
    cell.first() == Some(&GUARD) && needs_guard(cell)
}

/// The original text of a cell, with any guard removed.
pub fn without_guard(cell: &[u8]) -> &[u8] {
    &cell[usize::from(is_guarded(cell))..]
}
