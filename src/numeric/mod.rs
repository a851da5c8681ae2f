//! Algorithms on matrices and closures.

pub mod linalg;
