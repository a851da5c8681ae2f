//! Figure windows. Each is a process of its own, so it never blocks the prompt and can outlive the script.

use std::io::{self, BufRead, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread::{self, JoinHandle};

use super::drawing::{Drawing, rasterize};

/// The argument that makes the program a window.
const WINDOW_ARGUMENT: &str = "--figure-window";
/// What a window process writes once it is on the screen.
const OPENED: u8 = b'+';

/// One picture for a window. On the pipe it is a line of JSON.
struct Message {
    title: String,
    drawing: Drawing,
}

impl Message {
    fn to_line(&self) -> String {
        serde_json::json!([self.title, self.drawing.svg, String::from_iter(&self.drawing.foreign)]).to_string() + "\n"
    }

    fn from_line(line: &str) -> Option<Self> {
        let [title, svg, foreign]: [String; 3] = serde_json::from_str(line).ok()?;
        Some(Self { title, drawing: Drawing { svg, foreign: foreign.chars().collect() } })
    }
}

/// The script's end of a window.
pub struct Window {
    process: Child,
    pictures: mpsc::Sender<Message>,
    writer: JoinHandle<()>,
}

impl Window {
    pub fn open(title: String, drawing: Drawing) -> io::Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(WINDOW_ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        // Ctrl-C is for the script, and should leave its figures open.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut process = command.spawn()?;
        let (mut input, mut output) =
            process.stdin.take().zip(process.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let (pictures, waiting) = mpsc::channel::<Message>();
        let writer = thread::spawn(move || {
            while let Ok(first) = waiting.recv() {
                let newest = waiting.try_iter().last().unwrap_or(first);
                if input.write_all(newest.to_line().as_bytes()).is_err() {
                    break;
                }
            }
        });
        let window = Self { process, pictures, writer };
        window.show(title, drawing);
        let mut answer = [0];
        if output.read_exact(&mut answer).is_err() || answer != [OPENED] {
            window.close();
            return Err(io::Error::other("no display can be reached"));
        }
        Ok(window)
    }

    pub fn show(&self, title: String, drawing: Drawing) {
        // A window that was just closed needs no picture.
        _ = self.pictures.send(Message { title, drawing });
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

/// Shows the pictures that come on standard input, until the person closes the window.
pub fn run_window_process() -> io::Result<()> {
    let (sender, messages) = mpsc::channel();
    thread::spawn(move || {
        let lines = io::stdin().lock().lines().map_while(Result::ok);
        lines.filter_map(|line| Message::from_line(&line)).try_for_each(|message| sender.send(message))
    });
    let parse = |message: &Message| message.drawing.tree().map_err(|error| io::Error::other(error.to_string()));
    let first = messages.recv().map_err(io::Error::other)?;
    let mut tree = parse(&first)?;
    let natural = |tree: &resvg::usvg::Tree| (f64::from(tree.size().width()), f64::from(tree.size().height()));
    let zoom = (1600.0 / natural(&tree).0).min(900.0 / natural(&tree).1).min(1.25);
    let (width, height) = ((natural(&tree).0 * zoom) as usize, (natural(&tree).1 * zoom) as usize);
    let options =
        minifb::WindowOptions { resize: true, scale_mode: minifb::ScaleMode::UpperLeft, ..Default::default() };
    let mut window = minifb::Window::new(&first.title, width, height, options).map_err(io::Error::other)?;
    window.set_target_fps(30);
    io::stdout().write_all(&[OPENED])?;
    io::stdout().flush()?;

    let (mut buffer, mut painted_size) = (Vec::new(), None);
    while window.is_open() && !window.is_key_down(minifb::Key::Escape) {
        if let Some(newest) = messages.try_iter().last() {
            window.set_title(&newest.title);
            (tree, painted_size) = (parse(&newest)?, None);
        }
        let (width, height) = (window.get_size().0.max(1), window.get_size().1.max(1));
        if painted_size.replace((width, height)) != Some((width, height)) {
            let scale = (width as f64 / natural(&tree).0).min(height as f64 / natural(&tree).1);
            let pixels = rasterize(&tree, scale).map_err(|error| io::Error::other(error.to_string()))?;
            buffer = centered(&pixels, width, height);
        }
        window.update_with_buffer(&buffer, width, height).map_err(io::Error::other)?;
    }
    Ok(())
}

/// The pixels of a window with the picture in its middle, on the colour of the picture's corner.
fn centered(picture: &image::RgbImage, width: usize, height: usize) -> Vec<u32> {
    let margin = |outer: usize, inner: u32| (outer as u32).saturating_sub(inner) / 2;
    let (left, top) = (margin(width, picture.width()), margin(height, picture.height()));
    let pixel = |index: usize| {
        let (x, y) = (((index % width) as u32).wrapping_sub(left), ((index / width) as u32).wrapping_sub(top));
        let [red, green, blue] = picture.get_pixel_checked(x, y).unwrap_or(picture.get_pixel(0, 0)).0;
        u32::from_be_bytes([0, red, green, blue])
    };
    (0..width * height).map(pixel).collect()
}
