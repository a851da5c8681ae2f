//! Pictures inside the terminal.

use std::io::IsTerminal;
use std::sync::LazyLock;

use super::Drawing;
use crate::error::{Result, err};

/// Asking what a terminal can do waits for ever if it never answers. This question has a time limit.
static ANSWERS_QUESTIONS: LazyLock<bool> = LazyLock::new(|| {
    let is_capable = std::env::var_os("TERM").is_some_and(|term| term != "dumb");
    let is_attended = std::io::stdin().is_terminal() && std::io::stdout().is_terminal();
    is_capable && is_attended && crossterm::terminal::supports_keyboard_enhancement().is_ok()
});

/// Whether the terminal shows real images: by the kitty, iTerm or sixel protocol.
pub fn has_graphics() -> bool {
    let has_asked_protocol = || viuer::get_kitty_support() != viuer::KittySupport::None || viuer::is_sixel_supported();
    std::io::stdout().is_terminal() && (viuer::is_iterm_supported() || *ANSWERS_QUESTIONS && has_asked_protocol())
}

/// Draws at the cursor, in coloured blocks if the terminal has nothing better.
pub fn show(drawing: &Drawing) -> Result<()> {
    let asks = !viuer::is_iterm_supported() && *ANSWERS_QUESTIONS;
    let use_kitty = asks && viuer::get_kitty_support() != viuer::KittySupport::None;
    let width = Some(u32::from(viuer::terminal_size().0).clamp(10, 100));
    let config =
        viuer::Config { absolute_offset: false, width, use_kitty, use_sixel: asks && !use_kitty, ..Default::default() };
    let pixels = drawing.pixels(super::SHOWN_DOTS_PER_INCH)?;
    viuer::print(&pixels.into(), &config).map(drop).map_err(|error| err!("cannot draw in the terminal: {error}"))
}
