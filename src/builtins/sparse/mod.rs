//! Sparse matrices: making them, solving with them, and the sparse forms of the other families'
//! functions.

mod construct;
mod diagonals;
mod factorizations;
mod incomplete;
mod iterative;
mod norms;
mod operand;
mod orderings;
mod overloads;
mod random;
mod rearrange;
mod reductions;
mod singular;
mod sorting;
mod spectral;
mod structure;

use crate::numeric::sparse::{Csc, Pattern};
use crate::runtime::prelude::*;
use crate::runtime::{Builtin, NamedBuiltin, Registry, Trait, builtin_method, builtin_methods};
use crate::value::ObjectClass;

pub const TABLES: &[&[Builtin]] = &[
    construct::BUILTINS,
    diagonals::BUILTINS,
    random::BUILTINS,
    iterative::BUILTINS,
    incomplete::BUILTINS,
    spectral::BUILTINS,
    singular::BUILTINS,
    orderings::BUILTINS,
    structure::BUILTINS,
];

/// The class whose methods are the sparse forms of other functions.
pub fn class(registry: &Registry) -> ObjectClass {
    const NAME: &str = "sparse";
    let mut methods = builtin_methods(
        NAME,
        &[
            factorizations::METHODS,
            norms::METHODS,
            rearrange::METHODS,
            reductions::METHODS,
            sorting::METHODS,
        ],
    );
    for (name, builtin) in registry.iter() {
        let named = NamedBuiltin { name, builtin };
        if named.has(Trait::Elementwise) || named.has(Trait::KeepsSparse) {
            let general = NamedBuiltin { name, builtin: &overloads::BY_TRAITS[0] };
            let (name, method) = builtin_method(NAME, general);
            methods.entry(name).or_insert(method);
        }
    }
    ObjectClass::new(NAME.into(), Vec::new(), methods)
}

fn full(x: &Value) -> Result<Value> {
    x.dense().map(Value::narrowed)
}

fn empty(rows: usize, cols: usize) -> Result<Value> {
    Ok(Csc::<f64> { pattern: Rc::new(Pattern::empty(rows, cols)?), values: Vec::new().into() }
        .into())
}

fn identity(rows: usize, cols: usize) -> Result<Value> {
    Ok(Csc::diagonal(rows, cols, |_| 1.0)?.into())
}

/// The sparse `Q` for which `A * Q` is `A(:, order)`.
fn column_permutation(order: &[usize]) -> Result<Csc<'static, f64>> {
    let ones = order.iter().enumerate().map(|(col, &row)| (row, col, 1.0));
    Csc::from_triplets(order.len(), order.len(), ones, |_, last| last)
}

/// Reads a field of an options struct. An empty field counts as absent.
fn option<'a>(options: Option<&'a Struct>, name: &str) -> Option<&'a Value> {
    super::support::given(options?.get(name))
}
