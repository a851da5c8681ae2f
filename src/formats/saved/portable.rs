//! Function handles, maps and objects as plain structs, which every format can hold and other
//! programs can open.

use super::deeper;
use crate::error::Result;
use crate::syntax::unparse_lambda;
use crate::value::{Array, Function, Struct, Value};

/// The field that marks such a struct, and names the class that it stands for.
const MARK: &str = "mini_octave_class";
pub const HANDLE: &str = "function_handle";
pub const INLINE: &str = "inline";
pub const MAP: &str = "containers.Map";
pub const OBJECTS: &str = "object array";

fn stand_in(class: &str, main: Value, parts: Value) -> Value {
    Value::record([(MARK, class.into()), ("main", main), ("parts", parts)])
}

/// What stands for a function handle: its text, and a struct of the variables that it captured.
pub(super) fn handle(text: &str, captures: Value) -> Value {
    stand_in(HANDLE, text.into(), captures)
}

/// The class that a struct stands for, and the two values that make it up.
pub fn parts(value: &Value) -> Option<(String, &Value, &Value)> {
    let fields = value.as_struct().filter(|fields| fields.numel() == 1)?;
    Some((fields.get(MARK)?.as_str()?.into_owned(), fields.get("main")?, fields.get("parts")?))
}

/// The text and captured variables of what stands for a function handle.
pub(super) fn as_handle(value: &Value) -> Option<(String, &Struct)> {
    let (_, text, captures) = parts(value).filter(|parts| parts.0 == HANDLE)?;
    Some((text.as_str()?.into_owned(), captures.as_struct()?))
}

/// The value with a stand-in for everything in it that is not plain data.
pub fn pack(value: &Value) -> Result<Value> {
    pack_at(value, 0)
}

fn pack_at(value: &Value, depth: usize) -> Result<Value> {
    let plain = match value {
        Value::Function(function) => match &**function {
            Function::Named { name, .. } => handle(name, Struct::default().into()),
            Function::Anonymous(closure) => {
                let captures = closure
                    .captures
                    .iter()
                    .map(|capture| (capture.name.clone(), capture.value.clone()));
                match &closure.formula {
                    Some(formula) => {
                        stand_in(INLINE, (**formula).into(), unparse_lambda(&closure.lambda).into())
                    }
                    None => handle(&unparse_lambda(&closure.lambda), Value::record(captures)),
                }
            }
        },
        Value::Map(map) => {
            let types =
                Array::row(vec![Value::from(map.key_class.name()), map.value_type_name().into()]);
            stand_in(
                MAP,
                types.into(),
                Array::row(vec![
                    Array::row(map.keys()?).into(),
                    Value::from(Array::row(map.values())),
                ])
                .into(),
            )
        }
        Value::Object(object) => {
            stand_in(&object.class.name, Value::empty(), object.properties.borrow().clone().into())
        }
        Value::Objects(objects) => stand_in(OBJECTS, Value::empty(), Value::Cell(objects.clone())),
        _ => value.clone(),
    };
    map_inner(&plain, depth, &mut pack_at)
}

/// Applies `revive` to every stand-in, the innermost first.
pub fn unpack(value: &Value, revive: &mut dyn FnMut(Value) -> Result<Value>) -> Result<Value> {
    unpack_at(value, 0, revive)
}

fn unpack_at(
    value: &Value,
    depth: usize,
    revive: &mut dyn FnMut(Value) -> Result<Value>,
) -> Result<Value> {
    let value = map_inner(value, depth, &mut |inner, depth| unpack_at(inner, depth, revive))?;
    if parts(&value).is_some() { revive(value) } else { Ok(value) }
}

fn map_inner(
    value: &Value,
    depth: usize,
    change: &mut dyn FnMut(&Value, usize) -> Result<Value>,
) -> Result<Value> {
    deeper(depth, |depth| match value {
        Value::Cell(cell) => Ok(cell.try_map(|inner| change(inner, depth))?.into()),
        Value::Struct(structure) => {
            let records = structure
                .records()
                .try_map(|record| record.iter().map(|inner| change(inner, depth)).collect())?;
            Ok(Struct::from_records(structure.fields().clone(), records).into())
        }
        _ => Ok(value.clone()),
    })
}
