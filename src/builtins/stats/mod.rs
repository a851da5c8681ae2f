//! Statistics and random numbers.

mod centre;
mod correlation;
mod discrete;
mod distances;
mod distributions;
mod hypothesis;
mod missing;
mod moving;
mod multivariate;
mod order;
pub mod random;
mod samples;
mod scaling;
mod spread;

use crate::runtime::Builtin;

pub const TABLES: &[&[Builtin]] = &[
    centre::BUILTINS,
    spread::BUILTINS,
    order::BUILTINS,
    scaling::BUILTINS,
    correlation::BUILTINS,
    moving::BUILTINS,
    random::BUILTINS,
    discrete::BUILTINS,
    distributions::BUILTINS,
    hypothesis::BUILTINS,
    distances::BUILTINS,
    multivariate::BUILTINS,
    missing::BUILTINS,
];
