//! Values to text: automatic display and the `printf` engine.

use crate::error::Result;
use crate::value::Value;

/// The settings of `format`.
#[derive(Clone, Debug, Default)]
pub struct Format {
    /// The columns of the terminal, where output goes to one.
    pub terminal_width: Option<usize>,
}

/// Appends what a statement without a semicolon prints: `name = ...`.
pub fn named(out: &mut Vec<u8>, name: &str, value: &Value, format: &Format) -> Result<()> {
    out.extend_from_slice(name.as_bytes());
    out.extend_from_slice(b" = ");
    bare(out, value, format)
}

/// Appends what `disp` prints.
pub fn bare(out: &mut Vec<u8>, value: &Value, _format: &Format) -> Result<()> {
    out.extend_from_slice(format!("{value:?}\n").as_bytes());
    Ok(())
}

/// What `sprintf (template, args...)` gives, with errors in the name of `caller`.
pub fn sprintf(_caller: &str, template: &Value, _args: &[Value]) -> Result<Vec<u8>> {
    Ok(template.as_bytes().unwrap_or_default().to_vec())
}
