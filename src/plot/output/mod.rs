//! Decides when figures are shown, and hands them to the platform's [`FigureSink`].

mod drawing;
mod screen;
mod svg;

use std::time::{Duration, Instant};

use image::RgbImage;

pub use drawing::{Drawing, Format};
pub use screen::{FigureMode, FigureOptions, Screen, run_window_process};

use super::model::{Graphics, Handle, Kind, Property};
use super::scene::{Scene, font};
use crate::error::Result;

const SHOWN_DOTS_PER_INCH: f64 = 168.0;
const FRAME_TIME: Duration = Duration::from_millis(33);
/// How many frames may exceed the frame rate in a burst, so that a few `drawnow`s before a long
/// computation all show.
const FRAME_BURST: u32 = 8;

/// The destination of figures, such as the terminal, windows or files.
pub trait FigureSink {
    /// Shows a visible figure that has changed. An error becomes a warning.
    fn show(&mut self, figure: &mut ShownFigure) -> Result<()>;

    /// Whether a figure is redrawn in place, so that the frames of an animation would be seen.
    fn shows_frames(&mut self) -> bool {
        false
    }

    /// Whether to hold a figure back until it closes or the script ends.
    fn has_enough_of(&self, _figure: Handle) -> bool {
        false
    }

    /// Called when the script closes a figure.
    fn close(&mut self, _figure: Handle) {}

    /// The figures that the user has closed since the last call.
    fn take_closed(&mut self) -> Vec<Handle> {
        Vec::new()
    }

    /// Called when the script has ended and every figure has been shown.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}

/// Messages about figures, for standard error.
struct Reporter {
    report: Box<dyn Fn(&str)>,
    has_warned_of_font: bool,
}

impl Reporter {
    /// Draws a scene, with a warning the first time that a character has no font.
    fn checked_drawing(&mut self, scene: &Scene) -> Drawing {
        let drawing = Drawing::new(scene);
        self.warn_of_missing_font(|| drawing.undrawable());
        drawing
    }

    fn warn_of_missing_font(&mut self, undrawable: impl FnOnce() -> Option<char>) {
        if let Some(character) = (!self.has_warned_of_font).then(undrawable).flatten() {
            self.has_warned_of_font = true;
            (self.report)(&format!(
                "warning: no installed font has '{character}'; for Chinese, Japanese or Korean \
                 labels install Noto Sans CJK (the package fonts-noto-cjk on Debian and Ubuntu)"
            ));
        }
    }
}

/// A figure as a [`FigureSink`] gets it. It is drawn only in the form that the sink asks for.
pub struct ShownFigure<'a> {
    graphics: &'a Graphics,
    handle: Handle,
    reporter: &'a mut Reporter,
}

impl ShownFigure<'_> {
    pub fn handle(&self) -> Handle {
        self.handle
    }

    /// Whether the figure has no axes yet.
    pub fn is_blank(&self) -> bool {
        self.graphics.children_of_kind(self.handle, Kind::Axes).next().is_none()
    }

    /// The figure's width and height in pixels.
    pub fn size(&self) -> [f64; 2] {
        self.graphics[self.handle].size()
    }

    /// The title for the figure's window.
    pub fn title(&self) -> String {
        let figure = &self.graphics[self.handle];
        let name: String =
            figure.word(Property::Name).chars().filter(|c| !c.is_control()).collect();
        match (figure.is_on(Property::NumberTitle), name.is_empty()) {
            (true, true) => format!("Figure {}", self.handle.number()),
            (true, false) => format!("Figure {}: {name}", self.handle.number()),
            (false, _) => name,
        }
    }

    /// The drawing, which can be encoded in any [`Format`].
    pub fn draw(&mut self) -> Drawing {
        self.reporter.checked_drawing(&Scene::new(self.graphics, self.handle, self.size()))
    }

    /// Rasterises the figure at a resolution that suits a screen.
    pub fn picture(&mut self) -> Result<RgbImage> {
        self.draw().pixels(SHOWN_DOTS_PER_INCH)
    }

    /// Serialises the figure as JSON, for another process to draw.
    pub fn snapshot(&mut self) -> String {
        let snapshot = self.graphics.snapshot(self.handle);
        self.reporter.warn_of_missing_font(|| {
            drawing::undrawable(snapshot.chars().filter(|&c| !c.is_ascii() && font::lacks(c)))
        });
        snapshot
    }
}

/// The figures of a session, and the sink that they appear in.
///
/// Showing may write to the terminal, so flush a script's output first.
pub struct Figures {
    pub graphics: Graphics,
    sink: Box<dyn FigureSink>,
    reporter: Reporter,
    next_frame: Option<Instant>,
}

impl Figures {
    /// `report` gets each line that is meant for standard error.
    pub fn new(sink: Box<dyn FigureSink>, report: Box<dyn Fn(&str)>) -> Self {
        let reporter = Reporter { report, has_warned_of_font: false };
        Self { graphics: Graphics::default(), sink, reporter, next_frame: None }
    }

    /// Encodes a figure, at a size in pixels, as the contents of a file.
    pub fn encode(
        &mut self,
        figure: Handle,
        size: [f64; 2],
        format: Format,
        dots_per_inch: f64,
    ) -> Result<Vec<u8>> {
        let mut scene = Scene::new(&self.graphics, figure, size);
        if matches!(format, Format::Pdf | Format::PostScript) {
            scene.overlap_tiles();
        }
        self.reporter.checked_drawing(&scene).encode(format, dots_per_inch)
    }

    /// Draws a figure at a size in pixels.
    pub fn draw(&mut self, figure: Handle, size: [f64; 2]) -> Drawing {
        self.reporter.checked_drawing(&Scene::new(&self.graphics, figure, size))
    }

    /// Shows the figures that have changed. Called when the user has time to look: at a prompt or a
    /// `pause`.
    pub fn show_changed(&mut self) {
        self.forget_closed_windows();
        for figure in self.graphics.figures() {
            if !self.sink.has_enough_of(figure) {
                self.show(figure);
                if self.sink.has_enough_of(figure) {
                    (self.reporter.report)(&format!(
                        "figure {} is next written when it closes or the script ends",
                        figure.number()
                    ));
                }
            }
        }
    }

    /// Whether the frames of an animation would be seen.
    pub fn shows_frames(&mut self) -> bool {
        self.sink.shows_frames()
    }

    /// Shows a frame of an animation, at a limited frame rate, if the sink shows frames at all.
    pub fn show_frame(&mut self) {
        let start = Instant::now();
        if self.graphics.current_figure().is_some() && self.next_frame <= Some(start) {
            if self.shows_frames() {
                self.show_changed();
            }
            let earliest = start.checked_sub(FRAME_TIME * FRAME_BURST).unwrap_or(start);
            let due = self.next_frame.map_or(earliest, |due| due.max(earliest));
            self.next_frame = Some(due + FRAME_TIME.max(2 * start.elapsed()));
        }
    }

    /// Deletes a figure. A sink that does not show frames is first given the figure's final state.
    pub fn close(&mut self, figure: Handle) {
        if !self.shows_frames() {
            self.show(figure);
        }
        self.sink.close(figure);
        self.graphics.delete(figure);
    }

    /// Shows the remaining changed figures when the program ends.
    pub fn finish(&mut self) -> Result<()> {
        self.forget_closed_windows();
        self.graphics.figures().into_iter().for_each(|figure| self.show(figure));
        self.sink.finish()
    }

    /// Deletes the figures whose windows the user closed, unless the script has drawn in them
    /// since.
    fn forget_closed_windows(&mut self) {
        for figure in self.sink.take_closed() {
            match self.graphics.take_changed(figure) {
                true => _ = self.graphics.edit(figure),
                false => self.graphics.delete(figure),
            }
        }
    }

    fn show(&mut self, figure: Handle) {
        if !self.graphics[figure].is_on(Property::Visible) || !self.graphics.take_changed(figure) {
            return;
        }
        let reporter = &mut self.reporter;
        let mut shown = ShownFigure { graphics: &self.graphics, handle: figure, reporter };
        if let Err(error) = self.sink.show(&mut shown) {
            (self.reporter.report)(&format!("warning: {error}"));
        }
    }
}
