//! Linear algebra.

mod estimates;
mod factorizations;
mod functions;
mod norms;
mod pages;
mod products;
mod properties;
mod similarity;
mod spectral;
mod systems;
mod updates;

use crate::builtins::support::Number;
use crate::runtime::Builtin;
use crate::runtime::prelude::*;
use crate::value::Diagonal;

pub const TABLES: &[&[Builtin]] = &[
    systems::BUILTINS,
    factorizations::BUILTINS,
    updates::BUILTINS,
    spectral::BUILTINS,
    similarity::BUILTINS,
    functions::BUILTINS,
    norms::BUILTINS,
    products::BUILTINS,
    properties::BUILTINS,
    pages::BUILTINS,
    estimates::BUILTINS,
];

fn matrix_of<T: Number>(name: &str, a: &Value) -> Result<Rc<Array<T>>> {
    if !a.shape().is_matrix() {
        bail!("{name}: A must be a 2-D matrix");
    }
    a.to_array()
}

fn square_of<T: Number>(name: &str, a: &Value) -> Result<Rc<Array<T>>> {
    if !a.shape().is_square() {
        bail!("{name}: A must be a square matrix");
    }
    a.to_array()
}

fn diagonal_matrix<T: Element>(rows: usize, cols: usize, values: Vec<T>) -> Value {
    Diagonal::value(rows, cols, Array::column(values).into())
}
