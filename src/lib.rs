//! An interpreter for Octave and MATLAB-style scripts.

pub mod error;
pub mod limits;
pub mod numeric;
pub mod plot;
pub mod syntax;
