//! Buffered writers that another thread can flush: on a timer, or when a signal ends the process.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

const BUFFER_BYTES: usize = 1 << 16;

/// Every live writer, oldest first.
static WRITERS: Mutex<Vec<Weak<Mutex<State>>>> = Mutex::new(Vec::new());

struct State {
    pending: Vec<u8>,
    sink: Box<dyn Write + Send>,
    /// The error from a flush on another thread, kept until the writer's owner next writes or
    /// flushes.
    failure: Option<io::Error>,
}

impl State {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.sink.write_all(bytes).and_then(|()| self.sink.flush())
    }

    fn flush(&mut self) -> io::Result<()> {
        let mut outcome = self.failure.take().map_or(Ok(()), Err);
        if !self.pending.is_empty() {
            let mut pending = std::mem::take(&mut self.pending);
            outcome = outcome.and(self.send(&pending));
            pending.clear();
            self.pending = pending;
        }
        outcome
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Buffered(Arc<Mutex<State>>);

impl Buffered {
    pub fn new(sink: impl Write + Send + 'static) -> Self {
        let state = State { pending: Vec::new(), sink: Box::new(sink), failure: None };
        let state = Arc::new(Mutex::new(state));
        let mut writers = lock(&WRITERS);
        writers.retain(|writer| writer.strong_count() > 0);
        writers.push(Arc::downgrade(&state));
        Self(state)
    }

    pub fn write(&self, bytes: &[u8]) -> io::Result<()> {
        let mut state = lock(&self.0);
        if state.pending.len() + bytes.len() > BUFFER_BYTES || state.failure.is_some() {
            state.flush()?;
        }
        if bytes.len() > BUFFER_BYTES {
            return state.send(bytes);
        }
        state.pending.extend_from_slice(bytes);
        Ok(())
    }

    pub fn flush(&self) -> io::Result<()> {
        lock(&self.0).flush()
    }
}

impl Drop for Buffered {
    fn drop(&mut self) {
        // A destructor cannot report an error, so an owner that cares flushes before dropping.
        _ = self.flush();
    }
}

/// Flushes every writer in the process. Each owner learns of a failure at its next write or flush.
pub fn flush_all() {
    let writers = lock(&WRITERS).clone();
    // Standard output is the oldest writer. It is flushed last because a full pipe can block it.
    for writer in writers.iter().rev().filter_map(Weak::upgrade) {
        let mut state = lock(&writer);
        state.failure = state.flush().err();
    }
}
