//! The built-in classes, a folder each.

mod map;
mod meta;
mod unittest;

use crate::runtime::{Builtin, BuiltinClass, event};

pub const CLASSES: &[&BuiltinClass] = &[&map::CLASS, &meta::CLASS];

/// Their constructors, and the methods that also have a help page of their own.
pub const TABLES: &[&[Builtin]] = &[
    map::constructor::BUILTINS,
    map::methods::BUILTINS,
    meta::BUILTINS,
    event::BUILTINS,
    unittest::runner::BUILTINS,
];
