//! The files that `fopen` has open.

use crate::error::{Result, bail};

#[derive(Default)]
pub struct Streams {}

impl Streams {
    pub fn write(&mut self, caller: &str, id: i64, _bytes: &[u8]) -> Result<()> {
        bail!("{caller}: invalid stream number = {id}")
    }

    pub fn flush(&mut self, caller: &str, id: i64) -> Result<()> {
        bail!("{caller}: invalid stream number = {id}")
    }

    /// Flushes and closes every file, as at exit.
    pub fn close_all(&mut self) -> Result<()> {
        Ok(())
    }
}
