//! Reading standard input in a way that Ctrl-C can end.

use std::io::{self, BufRead};
use std::sync::atomic::{AtomicBool, Ordering};

use crate::limits::INTERRUPTED;

/// Whether the standard library's buffer holds bytes, which the system no longer knows of.
static HAS_READ_AHEAD: AtomicBool = AtomicBool::new(false);

/// Appends the next line with its end, and gives its length, which is 0 when the input has ended.
/// After a failure, call `check_interrupt` to learn whether Ctrl-C was the cause.
pub fn read_input_line(line: &mut Vec<u8>) -> io::Result<usize> {
    let mut input = io::stdin().lock();
    let start = line.len();
    loop {
        while !HAS_READ_AHEAD.load(Ordering::Relaxed) && !becomes_readable(&input) {
            if INTERRUPTED.load(Ordering::Relaxed) {
                return Err(io::ErrorKind::Interrupted.into());
            }
        }
        let ahead = input.fill_buf()?;
        let end = memchr::memchr(b'\n', ahead);
        let length = end.map_or(ahead.len(), |end| end + 1);
        line.try_reserve(length)?;
        line.extend_from_slice(&ahead[..length]);
        HAS_READ_AHEAD.store(length < ahead.len(), Ordering::Relaxed);
        input.consume(length);
        if end.is_some() || length == 0 {
            return Ok(line.len() - start);
        }
    }
}

/// Waits a moment, and tells whether a read would return at once.
#[cfg(unix)]
fn becomes_readable(input: &impl std::os::fd::AsFd) -> bool {
    use nix::errno::Errno;
    use nix::poll::{PollFd, PollFlags, poll};

    const PATIENCE_MS: u16 = 50;
    let ready = poll(&mut [PollFd::new(input.as_fd(), PollFlags::POLLIN)], PATIENCE_MS);
    !matches!(ready, Ok(0) | Err(Errno::EINTR))
}

#[cfg(not(unix))]
fn becomes_readable<T>(_input: &T) -> bool {
    true
}
