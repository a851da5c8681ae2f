//! An interpreter for Octave and MATLAB-style scripts.

pub mod builtins;
pub mod display;
pub mod error;
pub mod limits;
pub mod numeric;
pub mod ops;
pub mod plot;
pub mod runtime;
pub mod syntax;
pub mod value;
