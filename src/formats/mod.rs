//! Bytes to values and back.

mod files;
pub mod json;
pub mod picture;
pub mod raw;
pub mod saved;
pub mod scanf;
pub mod sound;
pub mod table;
pub mod textscan;
pub mod workbook;

pub use files::{decode, describe, replace_file};
