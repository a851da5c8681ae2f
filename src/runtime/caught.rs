//! Errors and call stacks as scripts see them.

use crate::error::{Error, StackEntry};
use crate::value::{Array, Struct, Value};

/// The value that `catch err` assigns to `err`.
pub fn error_value(error: &Error) -> Value {
    let message = error.message.as_str().into();
    let identifier = error.identifier.as_str().into();
    Value::record([
        ("message", message),
        ("identifier", identifier),
        ("stack", stack_value(&error.stack)),
    ])
}

pub fn stack_value(stack: &[StackEntry]) -> Value {
    let record = |StackEntry { function, location }: &StackEntry| {
        let (line, column) = location.position();
        let file = location
            .source
            .path
            .as_ref()
            .map(|path| path.display().to_string())
            .unwrap_or_default();
        vec![file.into(), (**function).into(), line.into(), column.into()]
    };
    Struct::with_names(
        &["file", "name", "line", "column"],
        Array::column(stack.iter().map(record).collect()),
    )
    .into()
}
