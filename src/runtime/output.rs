//! The one buffered sink that all printing goes through.

use std::fs::File;
use std::io::{self, IsTerminal, Write};

use crate::error::{Error, ErrorKind, Result, err};

const BUFFER_BYTES: usize = 1 << 16;
/// The status of a process that SIGPIPE ended.
const BROKEN_PIPE_STATUS: u8 = 141;

pub struct Output {
    pending: Vec<u8>,
    /// What was pending at the start of each capture that is still open.
    suspended: Vec<Vec<u8>>,
    sink: Box<dyn Write>,
    /// A person is watching, so nothing waits in the buffer.
    pub is_terminal: bool,
    /// Gets a copy of everything while `diary` is on.
    pub diary: Option<File>,
}

impl Default for Output {
    fn default() -> Self {
        let is_terminal = io::stdout().is_terminal();
        Self {
            pending: Vec::new(),
            suspended: Vec::new(),
            sink: Box::new(io::stdout()),
            is_terminal,
            diary: None,
        }
    }
}

impl Output {
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.write_with(|out| {
            out.extend_from_slice(bytes);
            Ok(())
        })
    }

    /// Lets `fill` append straight to the buffer.
    #[inline]
    pub fn write_with(&mut self, fill: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> Result<()> {
        fill(&mut self.pending)?;
        if self.is_terminal || self.pending.len() >= BUFFER_BYTES { self.flush() } else { Ok(()) }
    }

    /// Call this before anything waits, or writes to the terminal by another way.
    pub fn flush(&mut self) -> Result<()> {
        if self.is_capturing() || self.pending.is_empty() {
            return Ok(());
        }
        let written = self.sink.write_all(&self.pending).and_then(|()| self.sink.flush());
        let logged = self.diary.as_mut().map_or(Ok(()), |diary| diary.write_all(&self.pending));
        self.pending.clear();
        written.and(logged).map_err(write_fault)
    }

    /// Writes to standard error, after everything printed so far. A capture takes this text too.
    pub fn write_error(&mut self, bytes: &[u8]) -> Result<()> {
        if self.is_capturing() {
            return self.write(bytes);
        }
        let flushed = self.flush();
        // Where standard error itself fails, there is nowhere left to say so.
        let _ = io::stderr().write_all(bytes);
        flushed
    }

    /// Shows a prompt at once. Neither a capture nor the diary takes it.
    pub fn write_prompt(&mut self, prompt: &str) -> Result<()> {
        self.flush()?;
        self.sink.write_all(prompt.as_bytes()).and_then(|()| self.sink.flush()).map_err(write_fault)
    }

    /// Adds to the diary alone, after everything printed so far.
    pub fn log(&mut self, bytes: &[u8]) -> Result<()> {
        self.flush()?;
        self.diary.as_mut().map_or(Ok(()), |diary| diary.write_all(bytes)).map_err(write_fault)
    }

    pub fn is_capturing(&self) -> bool {
        !self.suspended.is_empty()
    }

    /// Holds back everything printed from now until the matching
    /// [`end_capture`](Self::end_capture).
    pub fn begin_capture(&mut self) {
        self.suspended.push(std::mem::take(&mut self.pending));
    }

    pub fn end_capture(&mut self) -> Vec<u8> {
        std::mem::replace(&mut self.pending, self.suspended.pop().unwrap_or_default())
    }
}

fn write_fault(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::BrokenPipe => {
            Error::new("the reader has gone").with_kind(ErrorKind::Exit(BROKEN_PIPE_STATUS))
        }
        _ => err!("cannot write the output: {error}"),
    }
}
