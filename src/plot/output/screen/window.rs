//! Figure windows. Each is a process of its own, so it never blocks the prompt and can outlive the
//! script.

use std::io::{self, BufRead, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread::{self, JoinHandle};

use crate::plot::model::{Graphics, Handle, PIXELS_PER_INCH};
use crate::plot::output::drawing::Drawing;
use crate::plot::scene::Scene;

/// The command-line argument that starts the program as a window process.
const WINDOW_ARGUMENT: &str = "--figure-window";
/// What a window process writes once it is on the screen.
const OPENED: u8 = b'+';

/// The interpreter's handle to a window process. Each update is sent through a pipe as one line: a
/// title, a tab and a figure's snapshot.
pub struct Window {
    process: Child,
    pictures: mpsc::Sender<String>,
    writer: JoinHandle<()>,
}

impl Window {
    pub fn open(title: &str, snapshot: &str) -> io::Result<Self> {
        crate::huge_pages::allow();
        let mut command = Command::new(std::env::current_exe()?);
        command
            .arg(WINDOW_ARGUMENT)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        // A separate process group keeps the window open when Ctrl-C stops the script.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut process = command.spawn()?;
        let (mut input, mut output) =
            process.stdin.take().zip(process.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let (pictures, waiting) = mpsc::channel::<String>();
        let writer = thread::spawn(move || {
            while let Ok(first) = waiting.recv() {
                let newest = waiting.try_iter().last().unwrap_or(first);
                if input.write_all(newest.as_bytes()).is_err() {
                    break;
                }
            }
        });
        let window = Self { process, pictures, writer };
        window.show(title, snapshot);
        let mut answer = [0];
        if output.read_exact(&mut answer).is_err() || answer != [OPENED] {
            window.close();
            return Err(io::Error::other("no display can be reached"));
        }
        Ok(window)
    }

    pub fn show(&self, title: &str, snapshot: &str) {
        // Sending fails only if the window has just been closed, which is harmless.
        _ = self.pictures.send(format!("{title}\t{snapshot}\n"));
    }

    pub fn is_closed(&mut self) -> bool {
        !matches!(self.process.try_wait(), Ok(None))
    }

    pub fn close(mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }

    /// Leaves the window on the screen, once it has its last picture.
    pub fn detach(self) {
        drop(self.pictures);
        _ = self.writer.join();
    }
}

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
