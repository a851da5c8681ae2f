//! Tests of the crate as a whole, in one program so that it is linked once.

mod layers;
mod tiers;
