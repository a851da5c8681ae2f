//! Pictures inside the terminal.

use std::io::{IsTerminal, Write};
use std::sync::LazyLock;

use crossterm::terminal;

use super::Drawing;
use crate::error::{Result, err};

#[derive(Clone, Copy, PartialEq)]
enum Protocol {
    ITerm,
    Kitty,
    Sixel,
}

static PROTOCOL: LazyLock<Option<Protocol>> = LazyLock::new(|| {
    let term = std::env::var("TERM").unwrap_or_else(|_| "dumb".into());
    if !std::io::stdout().is_terminal() {
        return None;
    } else if viuer::is_iterm_supported() {
        return Some(Protocol::ITerm);
    }
    // Asking what a terminal can do waits for ever if it never answers. This first question has a time limit.
    (term != "dumb" && std::io::stdin().is_terminal() && terminal::supports_keyboard_enhancement().is_ok())
        .then_some(())?;
    // Raw mode keeps the answers off the screen, and kitty's question shows as rubbish in some other terminals.
    terminal::enable_raw_mode().ok()?;
    let is_kitty =
        (term.contains("kitty") || term.contains("ghostty")) && viuer::get_kitty_support() != viuer::KittySupport::None;
    let protocol =
        if is_kitty { Some(Protocol::Kitty) } else { viuer::is_sixel_supported().then_some(Protocol::Sixel) };
    terminal::disable_raw_mode().ok().and(protocol)
});

/// Whether the terminal shows real images.
pub fn has_graphics() -> bool {
    PROTOCOL.is_some()
}

/// Draws at the cursor, in coloured blocks if the terminal has nothing better.
pub fn show(drawing: &Drawing) -> Result<()> {
    let uses = |protocol| *PROTOCOL == Some(protocol);
    let columns = terminal_size::terminal_size().map_or(80, |(width, _)| width.0.min(100));
    let config = viuer::Config {
        absolute_offset: false,
        width: Some(columns.into()),
        use_iterm: uses(Protocol::ITerm),
        use_kitty: uses(Protocol::Kitty),
        use_sixel: uses(Protocol::Sixel),
        ..Default::default()
    };
    let pixels = drawing.pixels(super::SHOWN_DOTS_PER_INCH)?;
    viuer::print(&pixels.into(), &config).map_err(|error| err!("cannot draw in the terminal: {error}"))?;
    // These two leave the cursor on the picture's last row.
    let ending = if uses(Protocol::Kitty) || uses(Protocol::Sixel) { "\n" } else { "" };
    write!(std::io::stdout(), "{ending}").map_err(|error| err!("cannot draw in the terminal: {error}"))
}
