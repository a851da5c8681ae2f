//! Display runs no user code, so the `get` methods of the objects in a value run before it.

use std::rc::Rc;

use super::Evaluator;
use super::class::definition;
use crate::error::Result;
use crate::limits::{check_interrupt, descend};
use crate::value::{Object, Struct, Value};

fn holds_object(value: &Value) -> bool {
    match value {
        Value::Object(_) => true,
        Value::Cell(cell) => descend(|| cell.iter().any(holds_object)),
        Value::Struct(fields) => descend(|| fields.records().iter().flatten().any(holds_object)),
        _ => false,
    }
}

impl Evaluator {
    /// The value with each object replaced by a copy whose properties hold what reading them gives.
    pub(super) fn with_properties_read(&mut self, value: &Value) -> Result<Value> {
        if holds_object(value) { self.read_properties(value) } else { Ok(value.clone()) }
    }

    fn read_properties(&mut self, value: &Value) -> Result<Value> {
        check_interrupt()?;
        descend(|| match value {
            Value::Cell(cell) => {
                cell.try_map(|element| self.read_properties(element)).map(Value::from)
            }
            Value::Struct(fields) => {
                let read = |record: &Vec<Value>| {
                    record.iter().map(|value| self.read_properties(value)).collect()
                };
                Ok(Struct::from_records(fields.fields().clone(), fields.records().try_map(read)?)
                    .into())
            }
            Value::Object(object) => {
                let mut properties = object.properties.borrow().clone();
                for name in &object.class.public_properties {
                    if definition(&object.class).methods.contains_key(&*format!("get.{name}")) {
                        // A property that cannot be worked out yet must not stop the others from
                        // being shown.
                        match self.property(object, name, self.frame.position) {
                            Ok(value) => properties.set(name.clone(), value),
                            Err(error) if error.is_catchable() => {}
                            Err(error) => return Err(error),
                        }
                    }
                }
                let copy = Object::new(object.class.clone(), properties);
                copy.destroyed.set(true);
                Ok(Value::Object(Rc::new(copy)))
            }
            _ => Ok(value.clone()),
        })
    }
}
