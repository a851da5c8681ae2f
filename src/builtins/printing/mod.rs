//! Printing values, and turning numbers into text.

mod number_text;
mod settings;
mod write;

use crate::runtime::Builtin;

pub const TABLES: &[&[Builtin]] = &[write::BUILTINS, number_text::BUILTINS, settings::BUILTINS];
