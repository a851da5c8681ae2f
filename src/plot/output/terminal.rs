//! Pictures inside the terminal.
//!
//! viuer draws for iTerm and in blocks. For kitty and sixel it would wait for the terminal's
//! answers without a time limit, and take the keys that a person had typed ahead for them, so those
//! two are written here.

use std::io::{IsTerminal, Write};
use std::sync::OnceLock;

use base64::Engine;
use icy_sixel::{DiffusionMethod, MethodForLargest, MethodForRep, PixelFormat, Quality};

use super::{Drawing, Format};
use crate::error::{Result, err};
use crate::plot::model::PIXELS_PER_INCH;

const MAX_COLUMNS: f64 = 100.0;
/// The size of a character in pixels, where the terminal does not say.
const USUAL_CELL: [f64; 2] = [8.0, 16.0];
/// xterm cuts off a wider picture.
const MAX_SIXEL_WIDTH: f64 = 1000.0;
const KITTY_CHUNK_BYTES: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
enum Protocol {
    ITerm,
    Kitty,
    Sixel,
    Blocks,
}

fn protocol() -> Protocol {
    static HAS_SIXEL: OnceLock<bool> = OnceLock::new();
    let term = std::env::var("TERM").unwrap_or_else(|_| "dumb".into());
    // A multiplexer inherits the variables of the terminal around it, but does not pass its
    // pictures on.
    let is_multiplexed = ["TMUX", "STY"].into_iter().any(super::is_set)
        || term.starts_with("tmux")
        || term.starts_with("screen");
    let has_sixel = || {
        HAS_SIXEL
            .get()
            .copied()
            .or_else(|| ask_for_sixel().map(|answer| *HAS_SIXEL.get_or_init(|| answer)))
    };
    match () {
        () if !std::io::stdout().is_terminal() || term == "dumb" => Protocol::Blocks,
        () if !is_multiplexed && (term.contains("kitty") || term.contains("ghostty")) => {
            Protocol::Kitty
        }
        () if !is_multiplexed && viuer::is_iterm_supported() => Protocol::ITerm,
        () if has_sixel() == Some(true) => Protocol::Sixel,
        () => Protocol::Blocks,
    }
}

/// Asks the terminal for its attributes. `None` if it cannot be asked now, as typed keys would mix
/// with the answer.
#[cfg(unix)]
fn ask_for_sixel() -> Option<bool> {
    use std::os::fd::AsFd;

    use nix::poll::{PollFd, PollFlags, poll};

    const PATIENCE_MS: u16 = 2000;
    const SIXEL_ATTRIBUTE: &str = "4";

    let input = std::io::stdin();
    let has_input =
        |wait: u16| poll(&mut [PollFd::new(input.as_fd(), PollFlags::POLLIN)], wait) == Ok(1);
    let next_byte = || {
        let mut byte = [0];
        (has_input(PATIENCE_MS) && nix::unistd::read(&input, &mut byte) == Ok(1))
            .then_some(char::from(byte[0]))
    };
    // A job in the background would be stopped for touching the terminal.
    (nix::unistd::tcgetpgrp(&input).ok()? == nix::unistd::getpgrp()).then_some(())?;
    // Raw mode keeps the answer off the screen.
    crossterm::terminal::enable_raw_mode().ok()?;
    let answer = (!has_input(0)).then(|| {
        _ = std::io::stdout().write_all(b"\x1b[c").and_then(|()| std::io::stdout().flush());
        std::iter::from_fn(next_byte)
            .skip_while(|&c| c != '\x1b')
            .take_while(|&c| c != 'c')
            .collect::<String>()
    });
    _ = crossterm::terminal::disable_raw_mode();
    Some(answer?.split(';').skip(1).any(|attribute| attribute == SIXEL_ATTRIBUTE))
}

#[cfg(not(unix))]
fn ask_for_sixel() -> Option<bool> {
    None
}

/// Whether the terminal shows real images.
pub fn has_graphics() -> bool {
    protocol() != Protocol::Blocks
}

/// The width in columns and in pixels at which a picture of this size fits on the screen with a
/// prompt below it.
fn fitted_width([width, height]: [f64; 2]) -> (u32, f64) {
    let window = crossterm::terminal::window_size()
        .ok()
        .filter(|window| window.columns > 0 && window.rows > 0);
    let [columns, rows, across, down] = window
        .map_or([80, 24, 0, 0], |window| [window.columns, window.rows, window.width, window.height])
        .map(f64::from);
    let cell = if across * down > 0.0 { [across / columns, down / rows] } else { USUAL_CELL };
    let fitted = ((rows - 2.0) * cell[1] * width / height / cell[0])
        .min(columns)
        .clamp(1.0, MAX_COLUMNS)
        .floor();
    (fitted as u32, fitted * cell[0])
}

/// Draws at the cursor, in coloured blocks if the terminal has nothing better.
pub fn show(drawing: &Drawing, size: [f64; 2]) -> Result<()> {
    let failed = |error: &dyn std::fmt::Display| err!("cannot draw in the terminal: {error}");
    let (columns, pixels_across) = fitted_width(size);
    let text = match protocol() {
        Protocol::Kitty => kitty_text(
            &drawing.encode(Format::Pixels(image::ImageFormat::Png), super::SHOWN_DOTS_PER_INCH)?,
            columns,
        ),
        Protocol::Sixel => {
            let pixels =
                drawing.pixels(PIXELS_PER_INCH * pixels_across.min(MAX_SIXEL_WIDTH) / size[0])?;
            let [width, height] = [pixels.width(), pixels.height()].map(|side| side as i32);
            let format = PixelFormat::RGB888;
            let diffusion = DiffusionMethod::None;
            let largest = MethodForLargest::Auto;
            let representative = MethodForRep::Pixels;
            // The crate panics on `Quality::FULL`.
            icy_sixel::sixel_string(
                &pixels,
                width,
                height,
                format,
                diffusion,
                largest,
                representative,
                Quality::AUTO,
            )
            .map_err(|error| failed(&error))?
        }
        protocol => {
            let config = viuer::Config {
                absolute_offset: false,
                width: Some(columns),
                use_iterm: protocol == Protocol::ITerm,
                use_kitty: false,
                ..Default::default()
            };
            let pixels = drawing.pixels(super::SHOWN_DOTS_PER_INCH)?;
            return viuer::print(&pixels.into(), &config).map(drop).map_err(|error| failed(&error));
        }
    };
    writeln!(std::io::stdout(), "{text}").map_err(|error| failed(&error))
}

/// Kitty's command to show a PNG and give no answer.
fn kitty_text(png: &[u8], columns: u32) -> String {
    let mut text = format!("\x1b_Ga=T,f=100,q=2,c={columns},");
    let mut chunks = png.chunks(KITTY_CHUNK_BYTES / 4 * 3).peekable();
    while let Some(chunk) = chunks.next() {
        let (has_more, next) = if chunks.peek().is_some() { (1, "\x1b_G") } else { (0, "") };
        text += &format!(
            "m={has_more};{}\x1b\\{next}",
            base64::engine::general_purpose::STANDARD.encode(chunk)
        );
    }
    text
}
