//! Building, reshaping, searching and sorting arrays.

mod accumulate;
mod construct;
mod diagonals;
mod gallery;
mod gallery_random;
pub mod keys;
mod matrices;
mod nearby;
pub mod rearrange;
mod reshape;
mod search;
mod sets;
pub mod sorting;

use crate::runtime::Builtin;

pub const TABLES: &[&[Builtin]] = &[
    construct::BUILTINS,
    diagonals::BUILTINS,
    matrices::BUILTINS,
    gallery::BUILTINS,
    reshape::BUILTINS,
    rearrange::BUILTINS,
    search::BUILTINS,
    sorting::BUILTINS,
    sets::BUILTINS,
    nearby::BUILTINS,
    accumulate::BUILTINS,
];
