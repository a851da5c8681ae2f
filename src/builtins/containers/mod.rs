//! Cell arrays and structs.

mod cells;

mod structs;

use crate::runtime::Builtin;

pub const TABLES: &[&[Builtin]] = &[cells::BUILTINS, structs::BUILTINS];
