//! The classes that are written in Rust, a folder each.

mod map;
mod meta;

use crate::runtime::{Builtin, BuiltinClass};

pub const CLASSES: &[&BuiltinClass] = &[&map::CLASS, &meta::CLASS];

/// Their constructors, and the methods that also have a help page of their own.
pub const TABLES: &[&[Builtin]] =
    &[map::constructor::BUILTINS, map::methods::BUILTINS, meta::BUILTINS];
