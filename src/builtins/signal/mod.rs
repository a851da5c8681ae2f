//! Fourier transforms, filters and windows.

mod filters;
mod fourier;
mod spectra;
mod waves;

use crate::runtime::Builtin;

pub const TABLES: &[&[Builtin]] = &[fourier::BUILTINS, filters::BUILTINS, spectra::BUILTINS, waves::BUILTINS];
