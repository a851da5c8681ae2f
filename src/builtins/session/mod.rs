//! Builtins for interactive use: help, introspection, debugging, profiling and running tests.

mod comments;
mod debugging;
mod help;
mod inspect;
mod internals;
mod profiling;
mod settings;
mod test_blocks;
mod testing;
mod texinfo;

pub use comments::{help_comment, signature};
pub use debugging::Debugger;
pub use help::{first_sentence, function_files};
pub use settings::{History, LineReader, Prompt};
pub use testing::{TestCounts, run_tests};

use crate::runtime::Builtin;

pub const TABLES: &[&[Builtin]] = &[
    help::BUILTINS,
    inspect::BUILTINS,
    debugging::BUILTINS,
    profiling::BUILTINS,
    testing::BUILTINS,
    settings::BUILTINS,
    internals::BUILTINS,
];
