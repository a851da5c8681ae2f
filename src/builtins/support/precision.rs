//! Choosing the element type that floating-point work is done in, and the class of its result.

use crate::numeric::linalg::Field;
use crate::runtime::prelude::*;
use crate::value::Diagonal;

/// `f64` or `C64`: the types in which floating-point work is done. Singles are rounded afterwards.
pub trait Number: Field + Element {}

impl Number for f64 {}
impl Number for C64 {}

/// Evaluates `$body`, a `Result<Value>`, with `$field` as the [`Number`] type that holds all the
/// operands. The result is rounded to single where an operand is single.
macro_rules! in_field {
    ([$($operand:expr),+], $field:ident => $body:expr) => {
        $crate::builtins::support::with_field!([$($operand),+], $field => $body)
            .and_then(|result: Value| {
                $crate::builtins::support::rounded_like(result, &[$(&$operand),+])
            })
    };
}

/// Evaluates `$body` with `$field` as the [`Number`] type that holds all the operands.
macro_rules! with_field {
    ([$($operand:expr),+], $field:ident => $body:expr) => {
        if $($operand.is_complex())||+ {
            type $field = $crate::value::C64;
            $body
        } else {
            type $field = f64;
            $body
        }
    };
}

pub(crate) use {in_field, with_field};

/// Single where any operand is, and else double.
pub fn float_class(operands: &[&Value]) -> Class {
    if operands.iter().any(|operand| operand.class() == Class::Single) {
        Class::Single
    } else {
        Class::Double
    }
}

/// The machine epsilon of the class of results computed from `operand`.
pub fn epsilon_of(operand: &Value) -> f64 {
    if operand.class() == Class::Single { f32::EPSILON.into() } else { f64::EPSILON }
}

/// Rounds a double result to single where any operand is single.
pub fn rounded_like(result: Value, operands: &[&Value]) -> Result<Value> {
    match (float_class(operands), &result) {
        (Class::Single, Value::Diagonal(diagonal)) => {
            Ok(Diagonal::value(diagonal.rows, diagonal.cols, diagonal.values.cast(Class::Single)?))
        }
        (Class::Single, _) if result.class() == Class::Double => result.cast(Class::Single),
        _ => Ok(result),
    }
}

pub fn all_rounded_like(results: Vec<Value>, operands: &[&Value]) -> Result<Vec<Value>> {
    results.into_iter().map(|result| rounded_like(result, operands)).collect()
}
