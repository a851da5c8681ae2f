//! Tests of the crate as a whole, in one program so that it is linked once.

mod figures;
mod files;
mod layers;
mod solvers;
mod command_line;
mod function_index;
mod layers;
#[cfg(unix)]
mod odd_arguments;
#[cfg(unix)]
mod prompt;
mod tiers;
