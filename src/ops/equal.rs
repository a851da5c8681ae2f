//! Whether two values hold the same, whatever their numeric classes.

use std::rc::Rc;

use super::compare::compare;
use crate::error::Result;
use crate::limits::descend;
use crate::syntax::ast::BinaryOp;
use crate::syntax::unparse_lambda;
use crate::value::{Function, Struct, Value};

/// `isequal`, or `isequaln` where `nan_equals_nan`.
pub fn is_equal(a: &Value, b: &Value, nan_equals_nan: bool) -> Result<bool> {
    match (a, b) {
        (Value::Num(x), Value::Num(y)) => {
            Ok(x == y || (nan_equals_nan && x.is_nan() && y.is_nan()))
        }
        _ if a.shape() != b.shape() => Ok(false),
        (Value::Char(a, _), Value::Char(b, _)) => Ok(a.as_slice() == b.as_slice()),
        (Value::Cell(a), Value::Cell(b)) | (Value::Objects(a), Value::Objects(b)) => {
            all_equal(a, b, nan_equals_nan)
        }
        (Value::Struct(a), Value::Struct(b)) => same_fields(a, b, nan_equals_nan),
        (Value::Function(a), Value::Function(b)) => Ok(Rc::ptr_eq(a, b) || same_function(a, b)?),
        (Value::Map(a), Value::Map(b)) => Ok(Rc::ptr_eq(a, b)
            || (all_equal(&a.keys()?, &b.keys()?, false)?
                && all_equal(&a.values(), &b.values(), nan_equals_nan)?)),
        (Value::Object(a), Value::Object(b)) => {
            // Handles can refer to each other in a ring, so one under comparison counts as equal to
            // its twin.
            let (Ok(left), Ok(right)) =
                (a.properties.try_borrow_mut(), b.properties.try_borrow_mut())
            else {
                return Ok(true);
            };
            Ok(a.class.name == b.class.name && same_fields(&left, &right, nan_equals_nan)?)
        }
        (Value::Sparse(_), x) | (x, Value::Sparse(_)) if x.is_arithmetic() => {
            super::sparse::is_equal(a, b, nan_equals_nan)
        }
        _ if a.is_arithmetic() && b.is_arithmetic() => {
            let matches = compare(BinaryOp::Eq, a.clone(), b.clone())?.to_logical()?;
            if !nan_equals_nan {
                return Ok(matches.iter().all(|&same| same));
            }
            let a = a.to_complex()?;
            let b = b.to_complex()?;
            Ok(matches
                .iter()
                .zip(a.iter().zip(b.iter()))
                .all(|(&same, (x, y))| same || (x.is_nan() && y.is_nan())))
        }
        _ => Ok(false),
    }
}

fn all_equal(a: &[Value], b: &[Value], nan_equals_nan: bool) -> Result<bool> {
    for (x, y) in a.iter().zip(b) {
        if !descend(|| is_equal(x, y, nan_equals_nan))? {
            return Ok(false);
        }
    }
    Ok(a.len() == b.len())
}

/// The order of the fields does not matter.
fn same_fields(a: &Struct, b: &Struct, nan_equals_nan: bool) -> Result<bool> {
    let Some(others) = b.records_ordered_as(a.fields())? else { return Ok(false) };
    for (record, other) in a.records().iter().zip(others.iter()) {
        if !all_equal(record, other, nan_equals_nan)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn same_function(a: &Function, b: &Function) -> Result<bool> {
    match (a, b) {
        (Function::Named { name: a, .. }, Function::Named { name: b, .. }) => Ok(a == b),
        (Function::Anonymous(a), Function::Anonymous(b)) => {
            let [left, right] = [a, b].map(|f| {
                f.captures.iter().map(|capture| capture.value.clone()).collect::<Vec<_>>()
            });
            Ok(unparse_lambda(&a.lambda) == unparse_lambda(&b.lambda)
                && all_equal(&left, &right, false)?)
        }
        _ => Ok(false),
    }
}
