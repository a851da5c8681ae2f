//! Graphics handles are doubles, as in Octave. This class gives them MATLAB's `h.Name` syntax.

use super::handles::{get, set};
use crate::runtime::prelude::*;
use crate::runtime::{BuiltinClass, Session};

static CLASS: BuiltinClass = BuiltinClass {
    name: "graphics handle",
    ancestors: &["handle"],
    properties: &[],
    methods: &[BUILTINS],
    create: None,
};

/// The class, if `value` is the handle of a graphics object that exists.
pub fn class_of_handle(session: &mut Session, value: &Value) -> Option<&'static BuiltinClass> {
    session.figures.graphics.find(value.as_f64()?).map(|_| &CLASS)
}

builtins!(
    /// `value = dotReference (h, name)`
    #[names("dotReference")]
    fn read_property(cx: &mut Context, handle: &Value, name: &Value) -> Result<Value> {
        cx.name = "get";
        get(cx, handle, Some(name))
    }

    /// `dotAssign (h, name, value)`
    #[names("dotAssign")]
    fn write_property(cx: &mut Context, handle: &Value, pair: &[Value]) -> Result<()> {
        cx.name = "set";
        set(cx, handle, pair)
    }
);
