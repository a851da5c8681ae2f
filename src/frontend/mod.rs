//! The interactive front ends.

pub mod repl;
