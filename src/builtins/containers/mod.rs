//! Cell arrays, structs and maps.

mod cells;
mod maps;
mod structs;

use crate::runtime::Builtin;

pub const TABLES: &[&[Builtin]] = &[cells::BUILTINS, structs::BUILTINS, maps::BUILTINS];
