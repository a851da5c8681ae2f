//! Mathematical functions.

mod elementary;

use crate::runtime::Builtin;

pub const TABLES: &[&[Builtin]] = &[elementary::BUILTINS];
