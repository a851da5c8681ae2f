//! Operators on anything but two doubles: overloads, warnings and hints around [`ops`].

use super::intrinsic::Intrinsic;
use super::tree::{Expr, Symbol};
use super::{Evaluator, hints};
use crate::error::{Result, Span};
use crate::ops::fused::{Formula, Term};
use crate::ops::pairing::Pairing;
use crate::ops::{self, Conditioning, scalar};
use crate::runtime::Host;
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::value::{Value, Values};

impl Evaluator {
    /// Goes on with a binary operator whose left operand is in `held`.
    #[inline(never)]
    pub(super) fn binary_after_held(
        &mut self,
        op: BinaryOp,
        operands: &[Expr; 2],
        span: Span,
    ) -> Option<f64> {
        let left = match self.take_held() {
            Ok(left) => left,
            Err(error) => return self.finish(Err(error), span),
        };
        let y = self.number(&operands[1]);
        self.binary_of_terms(op, left, y, span)
    }

    /// Goes on with a binary operator whose left operand is `x`, after `number` gave `y` for the
    /// right.
    #[inline(never)]
    pub(super) fn binary_after_number(
        &mut self,
        op: BinaryOp,
        x: f64,
        y: Option<f64>,
        span: Span,
    ) -> Option<f64> {
        match y {
            Some(y) if op.is_comparison() => {
                self.finish(Ok(Value::Bool(scalar::compare(op, x, y))), span)
            }
            _ => self.binary_of_terms(op, Term::Value(Value::Num(x)), y, span),
        }
    }

    fn binary_of_terms(
        &mut self,
        op: BinaryOp,
        left: Term,
        y: Option<f64>,
        span: Span,
    ) -> Option<f64> {
        self.native.note_boxed_work();
        let result = match self.term(y) {
            Ok(right)
                if (left.is_large() || right.is_large())
                    && let Some(shape) = Formula::shape_of(op, &left, &right) =>
            {
                return self.hold(Formula::binary(op, left, right, &shape), span);
            }
            right => right
                .and_then(|right| self.operate(op, left.into_value()?, right.into_value()?, span)),
        };
        self.finish(result, span)
    }

    /// Goes on with a unary operator, after `number` gave `x` for its operand.
    #[inline(never)]
    pub(super) fn unary_after(&mut self, op: UnaryOp, x: Option<f64>, span: Span) -> Option<f64> {
        let result = match self.term(x) {
            Ok(operand) if operand.is_large() && Formula::takes_unary(op, &operand) => {
                return self.hold(Formula::unary(op, operand), span);
            }
            operand => {
                operand.and_then(|operand| self.operate_unary(op, operand.into_value()?, span))
            }
        };
        self.finish(result, span)
    }

    /// Goes on with a builtin of one argument, after `number` gave `x` for that.
    pub(super) fn intrinsic_after(
        &mut self,
        intrinsic: Intrinsic,
        symbol: &Symbol,
        x: Option<f64>,
        span: Span,
    ) -> Option<f64> {
        let argument = match (intrinsic, self.term(x)) {
            (Intrinsic::Map(mapper), Ok(large)) if large.is_large_float() => {
                return self.hold(Formula::map(mapper, large), span);
            }
            (Intrinsic::Double, Ok(large)) if large.is_large() => {
                return self.hold(Formula::as_double(large), span);
            }
            (Intrinsic::Sum, Ok(Term::Formula(formula)))
                if let Ok(Some(total)) = formula.total() =>
            {
                return Some(total);
            }
            (_, argument) => argument.and_then(Term::into_value),
        };
        let result = match argument {
            Ok(argument) if let Some(result) = intrinsic.apply(std::slice::from_ref(&argument)) => {
                return Some(result);
            }
            argument => argument.and_then(|argument| {
                self.call_for_value(symbol, Values::from_iter([argument]), span)
            }),
        };
        self.finish(result, span)
    }

    /// Goes on with a builtin of two arguments, after `number` gave `y` for the second.
    pub(super) fn pairing_after(
        &mut self,
        pairing: Pairing,
        symbol: &Symbol,
        left: Term,
        y: Option<f64>,
        span: Span,
    ) -> Option<f64> {
        let result = match self.term(y) {
            Ok(right) if let Some(shape) = Formula::shape_of_pair(pairing, &left, &right) => {
                return self.hold(Formula::paired(pairing, left, right, &shape), span);
            }
            right => right.and_then(|right| {
                self.call_for_value(
                    symbol,
                    Values::from_iter([left.into_value()?, right.into_value()?]),
                    span,
                )
            }),
        };
        self.finish(result, span)
    }

    pub(super) fn hold(&mut self, formula: Result<Term>, span: Span) -> Option<f64> {
        self.held = formula.map_err(|error| self.locate(error, span));
        None
    }

    pub(super) fn operate(
        &mut self,
        op: BinaryOp,
        a: Value,
        b: Value,
        span: Span,
    ) -> Result<Value> {
        if is_object(&a) || is_object(&b) {
            return self.operate_on_objects(op, a, b, span);
        }
        let shapes = (a.shape(), b.shape());
        let mut conditioning = Conditioning::default();
        let result = ops::binary_conditioned(op, a, b, &mut conditioning);
        if let Some(rcond) = conditioning.0 {
            self.frame.position = span;
            (self as &mut dyn Host).warn_singular(rcond)?;
        }
        result.map_err(|error| hints::for_operator(error, op, &shapes.0, &shapes.1))
    }

    pub(super) fn operate_unary(&mut self, op: UnaryOp, a: Value, span: Span) -> Result<Value> {
        match self.call_method_of(&a, op.function_name(), std::slice::from_ref(&a), span)? {
            Some(result) => Ok(result),
            None => ops::unary(op, a),
        }
    }

    pub(super) fn transposed_product(
        &mut self,
        operands: &[(Expr, Option<UnaryOp>); 2],
        span: Span,
    ) -> Result<Value> {
        let [(left, left_op), (right, right_op)] = operands;
        let a = self.value(left)?;
        let b = self.value(right)?;
        if let Some(product) =
            ops::transposed_product(&a, left_op.is_some(), &b, right_op.is_some())?
        {
            return Ok(product);
        }
        let mut turned = |value, op: &Option<UnaryOp>| match op {
            Some(op) => self.operate_unary(*op, value, span),
            None => Ok(value),
        };
        let a = turned(a, left_op)?;
        let b = turned(b, right_op)?;
        self.operate(BinaryOp::MatMul, a, b, span)
    }
}

#[inline]
pub(super) fn is_object(value: &Value) -> bool {
    matches!(value, Value::Object(_) | Value::Objects(_))
}
