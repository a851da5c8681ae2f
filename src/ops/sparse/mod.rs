//! Elementwise functions and concatenation for sparse matrices. Time and memory follow the stored
//! entries.

mod concat;
mod elementwise;

pub use concat::join;
pub(super) use elementwise::map_stored;
pub use elementwise::{combine, is_compact, map};
