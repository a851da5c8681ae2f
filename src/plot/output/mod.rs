//! Decides when and where figures are shown: inline, in windows, or as files.

mod drawing;
mod folder;
mod postscript;
mod svg;
mod terminal;
mod window;

use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

pub use drawing::{Drawing, Format};
pub use window::run_window_process;

use super::model::{Graphics, Handle, Kind};
use super::scene::{Scene, font};
use crate::error::{Result, err};
use folder::Folder;
use window::Window;

const SHOWN_DOTS_PER_INCH: f64 = 168.0;
const FRAME_TIME: Duration = Duration::from_millis(33);
/// So many frames may come at once, so that a few `drawnow`s before a long computation all show.
const FRAME_BURST: u32 = 8;
/// With nobody to press a key, a loop around `pause` would flood the folder. After this many files
/// of one figure, the next is its last state.
const MAX_UNATTENDED_FILES: usize = 100;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FigureMode {
    /// The first of `Terminal`, `Window` and `Files` that a person could see.
    #[default]
    Auto,
    Terminal,
    Window,
    Files,
    /// Keeps the figure model and draws nothing, but for `print`.
    None,
}

impl FromStr for FigureMode {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Ok(match name {
            "auto" => Self::Auto,
            "terminal" => Self::Terminal,
            "window" => Self::Window,
            "files" => Self::Files,
            "none" => Self::None,
            _ => return Err("expected auto, terminal, window, files or none".to_owned()),
        })
    }
}

#[derive(Clone, Debug)]
pub struct FigureOptions {
    pub mode: FigureMode,
    /// Where files go. The default is `figures`, in the folder where the program started.
    pub folder: Option<PathBuf>,
    /// What the names of the files start with.
    pub script_name: String,
}

/// The figures of a session, and the screen or folder that they appear on.
///
/// Showing writes to the terminal, so flush a script's output first. What goes wrong there is a
/// warning.
#[derive(Default)]
pub struct Figures {
    pub graphics: Graphics,
    mode: FigureMode,
    folder: Folder,
    windows: FxHashMap<Handle, Window>,
    files_by_figure: FxHashMap<Handle, usize>,
    /// How many pictures could not be written to the folder.
    lost_files: usize,
    next_frame: Option<Instant>,
    has_named_a_font: bool,
}

fn report(message: std::fmt::Arguments) {
    _ = writeln!(std::io::stderr(), "{message}");
}

fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

fn has_person_and_display() -> bool {
    let has_display =
        is_set("DISPLAY") || cfg!(any(windows, target_os = "macos")) && !is_set("SSH_CONNECTION");
    has_display && std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}

impl Figures {
    pub fn configure(&mut self, options: FigureOptions) {
        self.mode = options.mode;
        self.folder = Folder::new(options.folder, options.script_name);
    }

    /// `Auto` is settled by the first place that a person can see. The terminal cannot always be
    /// asked at once.
    fn mode(&mut self) -> FigureMode {
        if self.mode == FigureMode::Auto {
            self.mode = match () {
                () if terminal::has_graphics() => FigureMode::Terminal,
                () if has_person_and_display() => FigureMode::Window,
                () => return FigureMode::Files,
            };
        }
        self.mode
    }

    /// The bytes of a file that shows a figure at a size in pixels.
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
        self.drawing_of(&scene).encode(format, dots_per_inch)
    }

    /// Draws a figure at a size in pixels.
    pub fn draw(&mut self, figure: Handle, size: [f64; 2]) -> Drawing {
        self.drawing_of(&Scene::new(&self.graphics, figure, size))
    }

    fn drawing_of(&mut self, scene: &Scene) -> Drawing {
        let drawing = Drawing::new(scene);
        self.ask_for_font(|| drawing.undrawable());
        drawing
    }

    fn ask_for_font(&mut self, undrawable: impl FnOnce() -> Option<char>) {
        if let Some(character) = (!self.has_named_a_font).then(undrawable).flatten() {
            self.has_named_a_font = true;
            report(format_args!(
                "warning: no installed font has '{character}'; for Chinese, Japanese or Korean \
                 labels install Noto Sans CJK (the package fonts-noto-cjk on Debian and Ubuntu)"
            ));
        }
    }

    /// Shows the figures that changed, because a person has time to look: at a prompt or a `pause`.
    pub fn show_changed(&mut self) {
        self.forget_closed_windows();
        for figure in self.graphics.figures() {
            if !self.has_enough_files(figure) {
                self.show(figure);
                if self.has_enough_files(figure) {
                    report(format_args!(
                        "figure {} is next written when it closes or the script ends",
                        figure.number()
                    ));
                }
            }
        }
    }

    fn has_enough_files(&self, figure: Handle) -> bool {
        self.files_by_figure.get(&figure) >= Some(&MAX_UNATTENDED_FILES)
            && !std::io::stdin().is_terminal()
    }

    /// Whether the frames of an animation would be seen.
    pub fn shows_frames(&mut self) -> bool {
        self.mode() == FigureMode::Window
    }

    /// Shows a frame of an animation. Only a window does that, and no faster than it can be seen.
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

    /// Deletes a figure, after showing it if nobody could have seen it yet.
    pub fn close(&mut self, figure: Handle) {
        if self.mode() != FigureMode::Window {
            self.show(figure);
        }
        self.windows.remove(&figure).into_iter().for_each(Window::close);
        self.files_by_figure.remove(&figure);
        self.graphics.delete(figure);
    }

    /// Shows what is left as the program ends. Windows stay until they are closed.
    /// Fails if any picture of the run could not be written.
    pub fn finish(&mut self) -> Result<()> {
        self.forget_closed_windows();
        self.graphics.figures().into_iter().for_each(|figure| self.show(figure));
        self.windows.drain().for_each(|(_, window)| window.detach());
        match std::mem::take(&mut self.lost_files) {
            0 => {
                self.folder.remove_stale();
                Ok(())
            }
            1 => Err(err!("a figure could not be written")),
            count => Err(err!("{count} figures could not be written")),
        }
    }

    /// Deletes the figures whose windows the person closed, unless the script has drawn in them
    /// since.
    fn forget_closed_windows(&mut self) {
        for (figure, _) in self.windows.extract_if(|_, window| window.is_closed()) {
            match self.graphics.take_changed(figure) {
                true => _ = self.graphics.edit(figure),
                false => self.graphics.delete(figure),
            }
        }
    }

    fn show(&mut self, figure: Handle) {
        if !self.graphics[figure].is_on("visible") || !self.graphics.take_changed(figure) {
            return;
        }
        let is_blank = self.graphics.children_of_kind(figure, Kind::Axes).next().is_none();
        let size = self.graphics[figure].size();
        let shown = match self.mode() {
            FigureMode::Window => return self.show_in_window(figure),
            FigureMode::Terminal if !is_blank => terminal::show(&self.draw(figure, size), size),
            FigureMode::Files if !is_blank => {
                self.write_file(figure, size).inspect_err(|_| self.lost_files += 1)
            }
            _ => Ok(()),
        };
        shown.unwrap_or_else(|error| report(format_args!("warning: {error}")));
    }

    fn show_in_window(&mut self, figure: Handle) {
        let snapshot = self.graphics.snapshot(figure);
        self.ask_for_font(|| {
            drawing::undrawable(snapshot.chars().filter(|&c| !c.is_ascii() && font::lacks(c)))
        });
        let name: String =
            self.graphics[figure].word("name").chars().filter(|c| !c.is_control()).collect();
        let title = match (self.graphics[figure].is_on("numbertitle"), name.is_empty()) {
            (true, true) => format!("Figure {}", figure.number()),
            (true, false) => format!("Figure {}: {name}", figure.number()),
            (false, _) => name,
        };
        if let Some(window) = self.windows.get(&figure) {
            return window.show(&title, &snapshot);
        }
        match Window::open(&title, &snapshot) {
            Ok(window) => _ = self.windows.insert(figure, window),
            Err(error) => {
                report(format_args!(
                    "warning: cannot open a figure window ({error}); figures go to files"
                ));
                self.mode = FigureMode::Files;
                self.graphics.edit(figure);
                self.show(figure);
            }
        }
    }

    fn write_file(&mut self, figure: Handle, size: [f64; 2]) -> Result<()> {
        let picture = self.draw(figure, size).pixels(SHOWN_DOTS_PER_INCH)?;
        *self.files_by_figure.entry(figure).or_default() += 1;
        let path = self.folder.add(&picture)?;
        report(format_args!("figure {} written to {}", figure.number(), path.display()));
        Ok(())
    }
}
