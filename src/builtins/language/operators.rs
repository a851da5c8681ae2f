//! The operators as functions.

use crate::ops::{self, Joining};
use crate::runtime::prelude::*;
use crate::syntax::ast::{BinaryOp, UnaryOp};

builtins!(
    /// `c = plus (a, b, ...)`, `c = times (a, b, ...)`, `c = mtimes (a, b, ...)`,
    /// `c = and (a, b, ...)`, `c = or (a, b, ...)`
    ///
    /// The operators `+`, `.*`, `*`, `&` and `|`, applied from left to right.
    ///
    /// >> disp (plus (1, 2, 3))
    /// 6
    #[names("plus", "times", "mtimes", "and", "or")]
    fn chained(cx: &mut Context, first: &Value, second: &Value, rest: &[Value]) -> Result<Value> {
        let op = binary_named(cx.name)?;
        std::iter::once(second)
            .chain(rest)
            .try_fold(first.clone(), |so_far, next| cx.binary(op, so_far, next.clone()))
    }

    /// `c = minus (a, b)`, `c = rdivide (a, b)`, `c = ldivide (a, b)`, `c = power (a, b)`,
    /// `c = mrdivide (a, b)`, `c = mldivide (a, b)`, `c = mpower (a, b)`
    ///
    /// The operators `-`, `./`, `.\`, `.^`, `/`, `\` and `^`.
    ///
    /// >> disp (power ([1 2 3], 2))
    ///    1   4   9
    #[names("minus", "rdivide", "ldivide", "power", "mrdivide", "mldivide", "mpower")]
    #[traits(Pure(Returns::Promoted, Given::Scalars); "power")]
    fn paired(cx: &mut Context, a: &Value, b: &Value) -> Result<Value> {
        chained(cx, a, b, &[])
    }

    /// `tf = eq (a, b)`, `tf = ne (a, b)`, `tf = lt (a, b)`, `tf = le (a, b)`, `tf = gt (a, b)`,
    /// `tf = ge (a, b)`
    ///
    /// The comparisons `==`, `!=`, `<`, `<=`, `>` and `>=`.
    ///
    /// >> disp (lt ([1 5], 3))
    ///   1  0
    #[names("eq", "ne", "lt", "le", "gt", "ge")]
    fn compared(cx: &mut Context, a: &Value, b: &Value) -> Result<Value> {
        chained(cx, a, b, &[])
    }

    /// `y = not (x)`, `y = uminus (x)`, `y = uplus (x)`, `y = transpose (x)`, `y = ctranspose (x)`
    ///
    /// The operators `!x`, `-x`, `+x`, `x.'` and `x'`.
    ///
    /// >> disp (transpose ([1; 2]))
    ///    1   2
    #[names("not", "uminus", "uplus", "transpose", "ctranspose")]
    fn unary(cx: &mut Context, x: &Value) -> Result<Value> {
        let op = UnaryOp::ALL.into_iter().find(|op| op.function_name() == cx.name);
        cx.unary(op.ok_or_else(invalid_call)?, x.clone())
    }

    /// `r = colon (start, stop)`, `r = colon (start, step, stop)`
    ///
    /// The range `start:step:stop`.
    ///
    /// >> disp (colon (1, 2, 5))
    ///    1   3   5
    fn colon(start: &Value, second: &Value, third: Option<&Value>) -> Result<Value> {
        ops::range(start, third.and(Some(second)), third.unwrap_or(second))
    }

    /// `c = horzcat (a, b, ...)`, `c = vertcat (a, b, ...)`
    ///
    /// The arguments side by side, as `[a, b]`, or one above the other, as `[a; b]`.
    ///
    /// >> disp (horzcat ([1 2], 3))
    ///    1   2   3
    #[names("horzcat", "vertcat")]
    fn join(cx: &mut Context, parts: &[Value]) -> Result<Value> {
        ops::concat(parts, usize::from(cx.name == "horzcat"), Joining::Sides)
    }

    /// `c = cat (dim, a, b, ...)`
    ///
    /// The arguments joined along dimension `dim`.
    ///
    /// >> disp (size (cat (3, eye (2), eye (2))))
    ///    2   2   2
    fn cat(dim: Dim, parts: &[Value]) -> Result<Value> {
        ops::concat(parts, dim.0, Joining::Strict)
    }
);

fn binary_named(name: &str) -> Result<BinaryOp> {
    BinaryOp::ALL.into_iter().find(|op| op.function_name() == name).ok_or_else(invalid_call)
}
