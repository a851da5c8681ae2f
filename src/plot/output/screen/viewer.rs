//! The process behind a figure window, which draws the snapshots that the script sends it.

use std::io::{self, BufRead, Write};
use std::sync::mpsc;
use std::thread;

use super::window::OPENED;
use crate::plot::model::{Graphics, Handle, PIXELS_PER_INCH};
use crate::plot::output::drawing::Drawing;
use crate::plot::scene::Scene;

/// A figure in the window's own process, which lays it out for whatever size the window has.
struct WindowFigure {
    graphics: Graphics,
    figure: Handle,
}

impl WindowFigure {
    fn of(snapshot: &str) -> io::Result<Self> {
        let mut graphics = Graphics::default();
        let figure = graphics.restore(snapshot.as_bytes()).ok_or(io::ErrorKind::InvalidData)?;
        Ok(Self { graphics, figure })
    }

    fn size(&self) -> [f64; 2] {
        self.graphics[self.figure].size()
    }

    /// The ratio of screen pixels to figure pixels.
    fn zoom(&self) -> f64 {
        (1600.0 / self.size()[0]).min(900.0 / self.size()[1]).min(1.25)
    }

    fn open(&self, title: &str) -> io::Result<minifb::Window> {
        let [width, height] = self.size().map(|side| (side * self.zoom()).ceil() as usize);
        let options = minifb::WindowOptions {
            resize: true,
            scale_mode: minifb::ScaleMode::UpperLeft,
            ..Default::default()
        };
        let mut window =
            minifb::Window::new(title, width, height, options).map_err(io::Error::other)?;
        window.set_target_fps(30);
        Ok(window)
    }

    fn pixels(&self, width: usize, height: usize) -> io::Result<Vec<u32>> {
        let size = [width, height].map(|side| (side as f64 / self.zoom()).max(40.0));
        let picture = Drawing::new(&Scene::new(&self.graphics, self.figure, size))
            .pixels(PIXELS_PER_INCH * self.zoom())
            .map_err(|error| io::Error::other(error.to_string()))?;
        let pixel = |index: usize| {
            let found = picture.get_pixel_checked((index % width) as u32, (index / width) as u32);
            let [red, green, blue] = found.map_or([u8::MAX; 3], |pixel| pixel.0);
            u32::from_be_bytes([0, red, green, blue])
        };
        Ok((0..width * height).map(pixel).collect())
    }
}

/// The main loop of a window process. It displays the figures that arrive on standard input until
/// the user closes the window.
pub fn run_window_process() -> io::Result<()> {
    let (sender, messages) = mpsc::channel();
    thread::spawn(move || {
        io::stdin().lock().lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    let read = |message: String| {
        let (title, snapshot) = message.split_once('\t').ok_or(io::ErrorKind::InvalidData)?;
        io::Result::Ok((title.to_owned(), WindowFigure::of(snapshot)?))
    };
    let (title, mut shown) = read(messages.recv().map_err(io::Error::other)?)?;
    let mut window = shown.open(&title)?;
    io::stdout().write_all(&[OPENED])?;
    io::stdout().flush()?;

    let mut buffer = Vec::new();
    let mut painted_size = None;
    while window.is_open() && !window.is_key_down(minifb::Key::Escape) {
        if let Some((title, newest)) = messages.try_iter().last().map(read).transpose()? {
            // minifb cannot resize a window, so a new one is opened.
            if newest.size() != shown.size() {
                window = newest.open(&title)?;
            }
            window.set_title(&title);
            shown = newest;
            painted_size = None;
        }
        let width = window.get_size().0.max(1);
        let height = window.get_size().1.max(1);
        if painted_size.replace((width, height)) != Some((width, height)) {
            buffer = shown.pixels(width, height)?;
        }
        window.update_with_buffer(&buffer, width, height).map_err(io::Error::other)?;
    }
    Ok(())
}
