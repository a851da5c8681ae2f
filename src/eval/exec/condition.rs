//! Expressions as truth values.

use crate::error::{Result, Span};
use crate::eval::Evaluator;
use crate::eval::tree::{Expr, ExprKind};

use crate::ops::scalar;
use crate::syntax::ast::BinaryOp;
use crate::value::{Operation, Value};

impl Evaluator {
    /// The test of an `if` or a `while`, where `|` and `&` short-circuit on a scalar.
    #[inline]
    pub(in crate::eval) fn condition(&mut self, expr: &Expr) -> Result<bool> {
        match &expr.kind {
            ExprKind::Binary(op @ (BinaryOp::Or | BinaryOp::And), operands) => {
                let value = self.short_circuit(*op, operands, expr.span)?;
                self.is_true(&value, expr.span)
            }
            _ => self.truth(expr),
        }
    }

    fn short_circuit(&mut self, op: BinaryOp, operands: &[Expr; 2], span: Span) -> Result<Value> {
        let operand = |evaluator: &mut Self, expr: &Expr| match &expr.kind {
            ExprKind::Binary(op @ (BinaryOp::Or | BinaryOp::And), inner) => {
                evaluator.short_circuit(*op, inner, expr.span)
            }
            _ => evaluator.value(expr),
        };
        let left = operand(self, &operands[0])?;
        if !left.is_scalar() || !left.is_arithmetic() {
            let right = operand(self, &operands[1])?;
            return self.operate(op, left, right, span).map_err(|error| self.locate(error, span));
        }
        if self.is_true(&left, span)? == (op == BinaryOp::Or) {
            return Ok(Value::Bool(op == BinaryOp::Or));
        }
        let right = operand(self, &operands[1])?;
        self.is_true(&right, span).map(Value::Bool)
    }

    pub(super) fn truth(&mut self, expr: &Expr) -> Result<bool> {
        let x = match &expr.kind {
            ExprKind::AndAnd(operands) => {
                return Ok(self.truth(&operands[0])? && self.truth(&operands[1])?);
            }
            ExprKind::OrOr(operands) => {
                return Ok(self.truth(&operands[0])? || self.truth(&operands[1])?);
            }
            ExprKind::Binary(op, operands) if op.is_comparison() => match self.number(&operands[0])
            {
                Err(left) => self.binary_after_held(*op, left, operands, expr.span),
                Ok(x) => match self.number(&operands[1]) {
                    Ok(y) => return Ok(scalar::compare(*op, x, y)),
                    y => self.binary_after_number(*op, x, y, expr.span),
                },
            },
            _ => self.number(expr),
        };
        let value = match x {
            Ok(x) if !x.is_nan() => return Ok(x != 0.0),
            Ok(x) => Value::Num(x),
            Err(held) => match self.held.take_logical(held) {
                Ok(flag) => return Ok(flag),
                Err(held) => self.held.take(held)?.into_value()?,
            },
        };
        self.is_true(&value, expr.span)
    }

    fn is_true(&mut self, value: &Value, span: Span) -> Result<bool> {
        let converted = self.overloaded(Operation::Logical, std::slice::from_ref(value), span);
        converted
            .and_then(|flag| flag.as_ref().unwrap_or(value).is_true())
            .map_err(|error| self.locate(error, span))
    }
}
