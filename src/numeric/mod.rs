//! Algorithms on matrices and closures.
