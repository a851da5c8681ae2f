//! Text: building, comparing, searching, splitting and converting it.

mod bases;
mod build;
mod classes;
mod compare;
mod encodings;
mod names;
mod parse;
mod regexp;
mod search;
mod split;
mod text;
mod trim;

use crate::runtime::Builtin;

pub const TABLES: &[&[Builtin]] = &[
    build::BUILTINS,
    compare::BUILTINS,
    search::BUILTINS,
    regexp::BUILTINS,
    split::BUILTINS,
    trim::BUILTINS,
    classes::BUILTINS,
    parse::BUILTINS,
    bases::BUILTINS,
    encodings::BUILTINS,
    names::BUILTINS,
];
