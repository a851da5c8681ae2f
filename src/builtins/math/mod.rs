//! Elementwise mathematics, sums and extremes, number theory and special functions.

mod bessel;
mod bits;
pub mod combinatorics;
mod coordinates;
mod elementary;
mod extremes;
mod integers;
mod powers;
mod rational;
mod special;
pub mod sums;
mod trigonometry;

use crate::runtime::Builtin;

pub const TABLES: &[&[Builtin]] = &[
    elementary::BUILTINS,
    trigonometry::BUILTINS,
    coordinates::BUILTINS,
    powers::BUILTINS,
    sums::BUILTINS,
    extremes::BUILTINS,
    integers::BUILTINS,
    combinatorics::BUILTINS,
    bits::BUILTINS,
    rational::BUILTINS,
    special::BUILTINS,
    bessel::BUILTINS,
];
