//! Statistics and random numbers.

mod centre;
pub mod random;

use crate::runtime::Builtin;

pub const TABLES: &[&[Builtin]] = &[centre::BUILTINS, random::BUILTINS];
