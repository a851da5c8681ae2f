//! Bytes to values and back.

mod files;
pub mod scanf;

pub use files::{decode, describe, replace_file};
