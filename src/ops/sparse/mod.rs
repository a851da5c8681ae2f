//! Operators, subscripts and concatenation for sparse matrices. Time and memory follow the stored
//! entries.

mod concat;
mod elementwise;
mod operators;
mod subscripts;

pub use concat::join;
pub use elementwise::{combine, is_compact, map};
pub(super) use operators::{binary, is_equal, transposed_product, unary};
pub(super) use subscripts::{assign, select};
