//! The ways in which a person works with the interpreter.

pub mod repl;
