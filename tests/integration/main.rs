//! Tests of the crate as a whole, in one program so that it is linked once.

mod figures;
mod files;
mod layers;
mod solvers;
mod tiers;
