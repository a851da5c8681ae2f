//! Bytes to values and back.

mod files;

pub use files::{decode, describe, replace_file};
