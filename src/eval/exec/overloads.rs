//! Overloads of operators, `end` and indexing.

use std::rc::Rc;

use super::steps::{Path, Step, to_substruct};
use crate::error::{Result, Span};
use crate::eval::Evaluator;
use crate::eval::frame::Nargout;
use crate::ops;
use crate::syntax::ast::BinaryOp;
use crate::value::{Method, Object, Operation, Value, Values};

impl Evaluator {
    /// The result of the method for `operation`, if one of `args` is an object that has one.
    #[inline]
    pub(super) fn overloaded(
        &mut self,
        operation: Operation,
        args: &[Value],
        span: Span,
    ) -> Result<Option<Value>> {
        if !args.iter().any(Value::is_object) {
            return Ok(None);
        }
        self.dominant_method(args, |class| class.overload(operation))
            .map(|method| self.call_method_for_value(method, &mut args.into(), span))
            .transpose()
    }

    pub(super) fn operate_on_objects(
        &mut self,
        op: BinaryOp,
        a: Value,
        b: Value,
        span: Span,
    ) -> Result<Value> {
        let operands = [a, b];
        if let Some(result) = self.overloaded(Operation::Binary(op), &operands, span)? {
            return Ok(result);
        }
        let [a, b] = operands;
        ops::binary(op, a, b)
    }

    /// The class's `subsref` or `subsasgn`. The class's own methods index its objects directly.
    #[inline]
    pub(super) fn indexing_method(
        &self,
        object: &Object,
        operation: Operation,
    ) -> Option<Rc<Method>> {
        let method = object.class.overload(operation)?;
        let current = self.frame.code.file.class.as_ref();
        (!current.is_some_and(|current| object.class.is_a(current))).then(|| method.clone())
    }

    pub(super) fn overloaded_end(
        &mut self,
        value: &Value,
        position: usize,
        count: usize,
    ) -> Result<Option<Value>> {
        let span = self.frame.position;
        let args = [value.clone(), (position + 1).into(), count.into()];
        match self.overloaded(Operation::End, &args, span)? {
            Some(last) => Ok(Some(last)),
            None if count == 1 => self.overloaded(Operation::Numel, &args[..1], span),
            None => self.overloaded(Operation::Size, &args[..2], span),
        }
    }

    pub(super) fn call_subsref(
        &mut self,
        method: &Method,
        object: Value,
        mut path: Path,
        nargout: Nargout,
        span: Span,
        out: &mut Values,
    ) -> Result<()> {
        let mut steps = Vec::new();
        while let Some(step) =
            self.next_step(&mut path, Some(&object).filter(|_| steps.is_empty()))?
        {
            steps.push(step);
        }
        let mut args = Values::from_iter([object, to_substruct(&steps)]);
        self.call_method(method, &mut args, nargout, span, out)
    }

    pub(super) fn call_subsasgn(
        &mut self,
        method: &Method,
        object: &mut Value,
        steps: &[Step],
        value: Value,
        span: Span,
    ) -> Result<()> {
        let mut args = Values::from_iter([object.clone(), to_substruct(steps), value]);
        self.call_method_for_value(method, &mut args, span).map(|changed| *object = changed)
    }

    /// The method that reads or writes `value.name`, for an object or a number that stands for one.
    pub(super) fn dot_method(&mut self, value: &Value, operation: Operation) -> Option<Rc<Method>> {
        if let Value::Object(object) = value {
            return object.class.overload(operation).cloned();
        }
        let class = (self.loader.registry.catalogue.class_of_handle)(&mut self.session, value)?;
        class.resolved().overload(operation).cloned()
    }

    /// `array(args...)` for a value that is not a function handle and does not overload indexing.
    pub(super) fn index_array(
        &mut self,
        array: &Value,
        args: &[Value],
        span: Span,
    ) -> Result<Value> {
        if !args.iter().any(Value::is_object) {
            return ops::index(array, args);
        }
        let subscripts = args.iter().map(|arg| {
            match self.overloaded(Operation::Subsindex, std::slice::from_ref(arg), span)? {
                Some(from_zero) => ops::binary(BinaryOp::Add, from_zero, Value::Num(1.0)),
                None => Ok(arg.clone()),
            }
        });
        ops::index(array, &subscripts.collect::<Result<Values>>()?)
    }
}
