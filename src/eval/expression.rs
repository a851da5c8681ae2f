//! Expressions. A double comes back in a register; anything else waits in `held`.

use super::Evaluator;
use super::chain::Path;
use super::frame::{EndContext, Wanted};
use super::intrinsic::Intrinsic;
use super::tree::{Arguments, Expr, ExprKind, Head, Slot, Symbol};
use crate::error::{Error, Result, Span, err};
use crate::ops::fused::{Formula, LARGE, Term};
use crate::ops::{self, scalar};
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::value::{Value, Values};

impl Evaluator {
    /// Evaluates `expr` to one value. If that is not a double, or it fails, the outcome is left in
    /// `held`.
    #[inline(always)]
    pub(super) fn number(&mut self, expr: &Expr) -> Option<f64> {
        match expr.kind {
            ExprKind::Number(x) => Some(x),
            ExprKind::Name(slot, _) if let Some(Value::Num(x)) = self.frame.slots[slot] => Some(x),
            _ => self.number_of_compound(expr),
        }
    }

    fn number_of_compound(&mut self, expr: &Expr) -> Option<f64> {
        match &expr.kind {
            ExprKind::Binary(op, operands) => {
                let Some(x) = self.number(&operands[0]) else {
                    return self.binary_after_held(*op, operands, expr.span);
                };
                let y = self.number(&operands[1]);
                y.and_then(|y| scalar::arithmetic(*op, x, y))
                    .or_else(|| self.binary_after_number(*op, x, y, expr.span))
            }
            ExprKind::Apply(slot, call) => match (&self.frame.slots[*slot], &*call.1.exprs) {
                (Some(Value::Double(_) | Value::Logical(_)), [first] | [first, _])
                    if !call.1.uses_end =>
                {
                    self.element(expr, *slot, call, first)
                }
                _ => self.number_of_apply(expr, *slot, call),
            },
            ExprKind::Unary(op, operand) => match self.number(operand) {
                Some(x) if *op == UnaryOp::Minus => Some(-x),
                x => self.unary_after(*op, x, expr.span),
            },
            _ => self.number_of_other(expr),
        }
    }

    /// The one value of a chain that starts at a variable, where no more is needed than to look it
    /// up.
    #[inline]
    pub(super) fn quick_chain(&self, expr: &Expr) -> Option<Value> {
        match &expr.kind {
            ExprKind::Chain(chain) if let Head::Name(slot, _) = chain.head => {
                self.frame.read_part(slot, &chain.subscripts)
            }
            _ => None,
        }
    }

    #[inline(never)]
    fn number_of_other(&mut self, expr: &Expr) -> Option<f64> {
        let result = match &expr.kind {
            ExprKind::Constant(value) => Ok(value.clone()),
            ExprKind::Name(slot, symbol) => match self.frame.get(*slot) {
                Some(value) => Ok(value),
                None => match self.intrinsic(symbol, 0) {
                    Some(Intrinsic::Constant(x)) => return Some(x),
                    Some(Intrinsic::Truth(flag)) => Ok(Value::Bool(flag)),
                    _ => self.only_value(expr),
                },
            },
            ExprKind::Chain(_) if let Some(value) = self.quick_chain(expr) => Ok(value),
            ExprKind::End => self.end_value(),
            ExprKind::TransposedProduct(operands) => self.transposed_product(operands, expr.span),
            ExprKind::AndAnd(_) | ExprKind::OrOr(_) => self.truth(expr).map(Value::Bool),
            ExprKind::Range(parts) => self.stored_range(parts),
            ExprKind::Matrix(rows) => self.matrix(rows, expr.span),
            ExprKind::Cell(rows) => self.cell(rows),
            ExprKind::Handle(name) => self.handle(name),
            ExprKind::Lambda(site) => Ok(self.closure(site)),
            ExprKind::Assign(assignment) => self.assignment_value(assignment, false),
            ExprKind::PostIncrement(assignment) => self.assignment_value(assignment, true),
            ExprKind::MultiAssign(assignment) => self.multi_assign(assignment, false),
            _ => self.only_value(expr),
        };
        self.finish(result, expr.span)
    }

    /// Hands on a result in the way of [`number`](Self::number).
    #[inline(always)]
    pub(super) fn finish(&mut self, result: Result<Value>, span: Span) -> Option<f64> {
        self.held = match result {
            Ok(Value::Num(x)) => return Some(x),
            Ok(value) => Ok(Term::Value(value)),
            Err(error) => Err(self.locate(error, span)),
        };
        None
    }

    #[inline]
    pub(super) fn take_held(&mut self) -> Result<Term> {
        std::mem::replace(&mut self.held, Ok(Term::Value(Value::Bool(false))))
    }

    /// The outcome of a [`number`](Self::number) that has just returned `x`.
    #[inline]
    pub(super) fn term(&mut self, x: Option<f64>) -> Result<Term> {
        x.map_or_else(|| self.take_held(), |x| Ok(Term::Value(Value::Num(x))))
    }

    #[inline]
    pub(super) fn value(&mut self, expr: &Expr) -> Result<Value> {
        match self.number(expr) {
            Some(x) => Ok(Value::Num(x)),
            None => self.take_held()?.into_value(),
        }
    }

    /// `array(i)` or `array(i, j)` on doubles or logicals, which is most of what loops do.
    #[inline]
    fn element(
        &mut self,
        expr: &Expr,
        slot: Slot,
        call: &(Symbol, Arguments),
        first: &Expr,
    ) -> Option<f64> {
        let second = call.1.exprs.get(1);
        if first.may_be_list() || second.is_some_and(Expr::may_be_list) {
            return self.number_of_apply(expr, slot, call);
        }
        let Some(i) = self.number(first) else { return self.elements(expr, slot, call, &[None]) };
        let j = match second.map(|second| self.number(second)) {
            Some(None) => return self.elements(expr, slot, call, &[Some(i), None]),
            j => j.flatten(),
        };
        match &self.frame.slots[slot] {
            Some(Value::Double(array)) if let Some(at) = array.position(i, j) => Some(array[at]),
            Some(Value::Logical(array)) if let Some(at) = array.position(i, j) => {
                self.held = Ok(Term::Value(Value::Bool(array[at])));
                None
            }
            _ => self.elements(expr, slot, call, &[Some(i), j][..call.1.exprs.len()]),
        }
    }

    /// Goes on from where [`element`](Self::element) stopped, with what its calls of `number` gave.
    #[inline(never)]
    fn elements(
        &mut self,
        expr: &Expr,
        slot: Slot,
        call: &(Symbol, Arguments),
        done: &[Option<f64>],
    ) -> Option<f64> {
        let mut args = Values::new();
        let mut evaluate = || {
            for &x in done {
                args.push(self.term(x)?.into_value()?);
            }
            call.1.exprs[done.len()..].iter().try_for_each(|rest| self.push_all(rest, &mut args))
        };
        match evaluate() {
            Ok(()) => {
                self.part(&self.frame.get(slot).unwrap_or_default(), &args, &call.0, expr.span)
            }
            Err(error) => self.finish(Err(error), expr.span),
        }
    }

    /// `array(args...)`. A large block of doubles is not copied until something needs it whole.
    fn part(&mut self, array: &Value, args: &[Value], symbol: &Symbol, span: Span) -> Option<f64> {
        self.native.note_boxed_work();
        if let Value::Double(array) = array
            && array.len() >= LARGE
            && let Some(window) = Formula::window(array, args)
        {
            return self.hold(Ok(window), span);
        }
        let part = self
            .index_array(array, args, span)
            .map_err(|error| self.name_index_error(error, &symbol.name));
        self.finish(part, span)
    }

    #[inline(never)]
    fn number_of_apply(
        &mut self,
        expr: &Expr,
        slot: Slot,
        call: &(Symbol, Arguments),
    ) -> Option<f64> {
        let (symbol, arguments) = call;
        if self.frame.is_defined(slot) {
            return match self.frame.read_element(slot, arguments) {
                Some(element) => self.finish(Ok(element), expr.span),
                None if let Some(array @ Value::Double(_)) = self.frame.get(slot) => {
                    let mut args = Values::new();
                    match self.arguments(arguments, Some(&array), &mut args) {
                        Ok(()) => self.part(&array, &args, symbol, expr.span),
                        Err(error) => self.finish(Err(error), expr.span),
                    }
                }
                None => self.number_of_results(expr, |evaluator, out| {
                    evaluator.apply(slot, call, Wanted::ONE, expr.span, out)
                }),
            };
        }
        let intrinsic = self.intrinsic(symbol, arguments.exprs.len());
        match (intrinsic, &*arguments.exprs) {
            (Some(intrinsic), [only]) if !only.may_be_list() => {
                return match (intrinsic, self.number(only)) {
                    (Intrinsic::Map(mapper), Some(x)) if !mapper.turns_complex(x) => {
                        Some(mapper.real(x))
                    }
                    (_, x) => self.intrinsic_after(intrinsic, symbol, x, expr.span),
                };
            }
            (Some(Intrinsic::Pair(pairing)), [first, second])
                if !first.may_be_list() && !second.may_be_list() =>
            {
                let x = self.number(first);
                let left = match self.term(x) {
                    Ok(left) => left,
                    Err(error) => return self.finish(Err(error), expr.span),
                };
                return match (x, self.number(second)) {
                    (Some(x), Some(y)) => Some(pairing.real(x, y)),
                    (_, y) => self.pairing_after(pairing, symbol, left, y, expr.span),
                };
            }
            _ => {}
        }
        self.number_of_results(expr, |evaluator, out| {
            let mut args = Values::new();
            evaluator.arguments(arguments, None, &mut args)?;
            match intrinsic.and_then(|intrinsic| intrinsic.apply(&args)) {
                Some(x) => out.push(Value::Num(x)),
                None => evaluator.call_symbol(symbol, &mut args, Wanted::ONE, expr.span, out)?,
            }
            Ok(())
        })
    }

    /// Hands on the one result of a call. A double is read where it lies, which is much faster than
    /// moving it.
    #[inline(always)]
    fn number_of_results(
        &mut self,
        expr: &Expr,
        call: impl FnOnce(&mut Self, &mut Values) -> Result<()>,
    ) -> Option<f64> {
        let mut results = Values::new();
        let result = match (call(self, &mut results), &results[..]) {
            (Ok(()), &[Value::Num(x)]) => return Some(x),
            (Ok(()), &[Value::Bool(flag)]) => Ok(Value::Bool(flag)),
            (Ok(()), _) => self.sole(&mut results, false),
            (Err(error), _) => Err(error),
        };
        self.finish(result, expr.span)
    }

    fn only_value(&mut self, expr: &Expr) -> Result<Value> {
        let mut values = Values::new();
        self.values(expr, Wanted::ONE, &mut values)?;
        self.sole(&mut values, expr.may_be_list())
    }

    /// The one value of a call, or of what could have been a list.
    #[inline]
    pub(super) fn sole(&mut self, values: &mut Values, is_list: bool) -> Result<Value> {
        match (values.pop(), values.len()) {
            (Some(value), 0) => Ok(value),
            (None, _) => Err(self.no_value(is_list)),
            (_, others) => Err(several_values(others + 1)),
        }
    }

    /// Appends all that `expr` gives: the results of a call, the elements of a list, or one value.
    pub(super) fn values(&mut self, expr: &Expr, wanted: Wanted, out: &mut Values) -> Result<()> {
        let result = match &expr.kind {
            ExprKind::Name(slot, symbol) if !self.frame.is_defined(*slot) => {
                let outcome = self.call_symbol(symbol, &mut Values::new(), wanted, expr.span, out);
                outcome.map_err(|error| self.explain_bare_call(error, &symbol.name))
            }
            ExprKind::Apply(slot, call) => self.apply(*slot, call, wanted, expr.span, out),
            ExprKind::Chain(chain) => self.chain(chain, wanted, expr.span, out),
            ExprKind::Superclass(call) => self.call_superclass(call, wanted, expr.span, out),
            _ => self.value(expr).map(|value| out.push(value)),
        };
        result.map_err(|error| self.locate(error, expr.span))
    }

    fn apply(
        &mut self,
        slot: Slot,
        call: &(Symbol, Arguments),
        wanted: Wanted,
        span: Span,
        out: &mut Values,
    ) -> Result<()> {
        let (symbol, arguments) = call;
        let Some(value) = self.frame.get(slot) else {
            let mut args = Values::new();
            self.arguments(arguments, None, &mut args)?;
            return self.call_symbol(symbol, &mut args, wanted, span, out);
        };
        let mut args = Values::new();
        let result = match &value {
            Value::Function(function) => self
                .arguments(arguments, None, &mut args)
                .and_then(|()| self.call_handle(function, &mut args, wanted, span, out)),
            Value::Map(_) | Value::Object(_) | Value::Objects(_) => {
                self.walk(value, Path::Parens(arguments), wanted, span, out)
            }
            _ => self
                .arguments(arguments, Some(&value), &mut args)
                .and_then(|()| self.index_array(&value, &args, span))
                .map(|part| out.push(part)),
        };
        result.map_err(|error| self.name_index_error(error, &symbol.name))
    }

    /// Evaluates the arguments of a call, or subscripts on `base`.
    #[inline]
    pub(super) fn arguments(
        &mut self,
        arguments: &Arguments,
        base: Option<&Value>,
        out: &mut Values,
    ) -> Result<()> {
        let Some(base) = base.filter(|_| arguments.uses_end) else {
            return arguments.exprs.iter().try_for_each(|argument| self.push_all(argument, out));
        };
        let count = arguments.exprs.len();
        arguments.exprs.iter().enumerate().try_for_each(|(position, argument)| {
            self.frame.ends.push(EndContext { value: base.clone(), position, count });
            let result = self.push_all(argument, out);
            self.frame.ends.pop();
            result
        })
    }

    /// Appends the value of `expr`, or each value if it is a list.
    #[inline]
    pub(super) fn push_all(&mut self, expr: &Expr, out: &mut Values) -> Result<()> {
        match &expr.kind {
            ExprKind::Name(slot, _) if let Some(value) = &self.frame.slots[*slot] => {
                push_copy(value, out)
            }
            ExprKind::Constant(value) => push_copy(value, out),
            ExprKind::Chain(_) => match self.quick_chain(expr) {
                Some(value) => out.push(value),
                None => return self.values(expr, Wanted::ONE, out),
            },
            _ => match self.number(expr) {
                Some(x) => out.push(Value::Num(x)),
                None => out.push(self.take_held()?.into_value()?),
            },
        }
        Ok(())
    }

    fn end_value(&mut self) -> Result<Value> {
        let Some(EndContext { value, position, count }) = self.frame.ends.last() else {
            return Err(err!("invalid use of 'end': may only be used to index existing value"));
        };
        let value = value.clone();
        let position = *position;
        let count = *count;
        if let Some(last) = self.overloaded_end(&value, position, count)? {
            return Ok(last);
        }
        let shape = value.shape();
        Ok(if position + 1 == count { shape.tail(position) } else { shape.dim(position) }.into())
    }

    /// `array(args...)` for anything that is neither called nor has its own indexing.
    pub(super) fn index_array(
        &mut self,
        array: &Value,
        args: &[Value],
        span: Span,
    ) -> Result<Value> {
        if !args.iter().any(|arg| matches!(arg, Value::Object(_))) {
            return ops::index(array, args);
        }
        let subscripts = args.iter().map(|arg| {
            match self.call_method_of(arg, "subsindex", std::slice::from_ref(arg), span)? {
                Some(from_zero) => ops::binary(BinaryOp::Add, from_zero, Value::Num(1.0)),
                None => Ok(arg.clone()),
            }
        });
        ops::index(array, &subscripts.collect::<Result<Values>>()?)
    }
}

#[inline(always)]
fn push_copy(value: &Value, out: &mut Values) {
    match value {
        Value::Num(x) => out.push(Value::Num(*x)),
        _ => out.push(value.clone()),
    }
}

#[cold]
fn several_values(count: usize) -> Error {
    err!("a comma-separated list of {count} values cannot be used as one value")
        .with_hint("put square brackets round it to join the values into an array")
}
