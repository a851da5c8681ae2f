//! The library: a folder for each family, each with a `TABLES` list of its files' builtins.

mod printing;

use crate::runtime::{Builtin, Registry};

/// A family's title, and the tables of its files.
pub type Family = (&'static str, &'static [&'static [Builtin]]);

pub const FAMILIES: &[Family] = &[
    // One line a family.
    ("Printing", printing::TABLES),
];

pub fn registry() -> Registry {
    let mut registry = Registry::default();
    FAMILIES.iter().flat_map(|(_, tables)| *tables).for_each(|table| registry.add(table));
    registry
}
