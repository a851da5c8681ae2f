//! Figure windows. Each is a process of its own, so it never blocks the prompt and can outlive the
//! script.

use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread::{self, JoinHandle};

/// The command-line argument that starts the program as a window process.
const WINDOW_ARGUMENT: &str = "--figure-window";
/// What a window process writes once it is on the screen.
pub const OPENED: u8 = b'+';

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
