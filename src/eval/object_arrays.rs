//! Growing an array of objects, whose gaps take default objects.

use std::rc::Rc;

use super::Evaluator;
use super::object::class_of;
use crate::error::{Result, Span};
use crate::ops;
use crate::value::{Array, Object, Value, Values};

impl Evaluator {
    /// `target(args) = value`
    #[inline]
    pub(super) fn assign_part(
        &mut self,
        target: &mut Value,
        args: &[Value],
        value: Value,
        span: Span,
    ) -> Result<()> {
        let may_leave_gaps =
            class_of(&value).is_some() && (target.is_empty() || class_of(target).is_some());
        if may_leave_gaps {
            self.assign_objects(target, args, value, span)
        } else {
            ops::assign(target, args, value)
        }
    }

    /// An object of the class of `like`, made without arguments.
    pub(super) fn default_object(&mut self, like: &Value, span: Span) -> Result<Value> {
        let class = class_of(like).ok_or_else(|| like.wrong_type())?.clone();
        self.construct(&class, &mut Values::new(), span)
    }

    fn assign_objects(
        &mut self,
        target: &mut Value,
        args: &[Value],
        value: Value,
        span: Span,
    ) -> Result<()> {
        let gaps = ops::gaps(&target.shape(), args, &value.shape())?;
        // As in Octave, the constructor runs once. Each gap still has an object of its own.
        let default = (!gaps.is_empty()).then(|| self.default_object(&value, span)).transpose()?;
        ops::assign(target, args, value)?;
        if let (Value::Objects(objects), Some(Value::Object(first))) = (target, default) {
            let objects: &mut Array<Value> = ops::unique(objects)?;
            gaps[1..]
                .iter()
                .for_each(|&at| objects[at] = Value::Object(Rc::new(Object::clone(&first))));
            objects[gaps[0]] = Value::Object(first);
        }
        Ok(())
    }
}
