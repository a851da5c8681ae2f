//! The classes that are written in Rust, a folder each.

mod map;

use crate::runtime::{Builtin, BuiltinClass};

pub const CLASSES: &[&BuiltinClass] = &[&map::CLASS];

/// Their constructors, and the methods that also have a help page of their own.
pub const TABLES: &[&[Builtin]] = &[map::constructor::BUILTINS, map::methods::BUILTINS];
