//! Single elements of arrays, cells and structs, reached by reference where the subscripts have no
//! side effects.
//!
//! Each function here gives `None`, having changed nothing, for whatever is left to the general
//! way.

use std::rc::Rc;

use smallvec::SmallVec;

use super::frame::Frame;
use super::tree::{Arguments, Expr, ExprKind, Slot, Subscript};
use crate::ops::{scalar, unique};
use crate::syntax::ast::BinaryOp;
use crate::value::{Array, Shape, Value};

/// One move from a value to a part of it, by positions that are known to exist.
#[derive(Clone, Copy)]
enum Hop {
    Field { record: usize, field: usize },
    Cell(usize),
}

/// Where subscripts end: at a whole value, or at an element of one that may lie past its end.
enum Leaf<'a> {
    Whole(&'a Value),
    Element(&'a Value, usize),
    NewContent(usize),
}

impl Frame {
    /// The value of an expression of numbers, variables, `end`, `+` and `-`.
    #[inline]
    fn plain_number(&self, expr: &Expr, end: usize) -> Option<f64> {
        match &expr.kind {
            ExprKind::Number(x) => Some(*x),
            ExprKind::Name(slot, _) => {
                if let Some(Value::Num(x)) = self.slots[*slot] {
                    Some(x)
                } else {
                    None
                }
            }
            ExprKind::End => Some(end as f64),
            ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Sub), operands) => {
                self.plain_sum(*op, operands, end)
            }
            _ => None,
        }
    }

    fn plain_sum(&self, op: BinaryOp, operands: &[Expr; 2], end: usize) -> Option<f64> {
        scalar::arithmetic(
            op,
            self.plain_number(&operands[0], end)?,
            self.plain_number(&operands[1], end)?,
        )
    }

    /// The linear position that one subscript or two name. With one, it may be the first past the
    /// end.
    #[inline]
    fn plain_position<T>(&self, array: &Array<T>, arguments: &Arguments) -> Option<usize> {
        match &*arguments.exprs {
            [i] => {
                let i = self.plain_number(i, array.len())?;
                array
                    .position(i, None)
                    .or_else(|| (i == (array.len() + 1) as f64).then_some(array.len()))
            }
            [i, j] => array.position(
                self.plain_number(i, array.rows())?,
                Some(self.plain_number(j, array.cols())?),
            ),
            _ => None,
        }
    }

    #[inline]
    fn element<'a>(&self, value: &'a Value, arguments: &Arguments) -> Option<Leaf<'a>> {
        let at = match value {
            Value::Double(array) => self.plain_position(array, arguments),
            Value::Logical(array) => self.plain_position(array, arguments),
            Value::Char(array, _) => self.plain_position(array, arguments),
            _ => None,
        };
        Some(Leaf::Element(value, at?))
    }

    /// Follows the subscripts from a variable, and tells `visit` of each move.
    #[inline]
    fn follow(
        &self,
        slot: Slot,
        mut rest: &[Subscript],
        mut visit: impl FnMut(Hop),
    ) -> Option<Leaf<'_>> {
        let mut value = self.slots[slot].as_ref()?;
        loop {
            let hop;
            (hop, value, rest) = match (value, rest) {
                (_, []) => return Some(Leaf::Whole(value)),
                (_, [Subscript::Paren(arguments)]) => return self.element(value, arguments),
                (Value::Struct(structure), [Subscript::Field(field), rest @ ..])
                    if structure.numel() == 1 =>
                {
                    let field = field.position_in(structure)?;
                    (Hop::Field { record: 0, field }, &structure.records()[0][field], rest)
                }
                (
                    Value::Struct(structure),
                    [Subscript::Paren(arguments), Subscript::Field(field), rest @ ..],
                ) => {
                    let record = self.plain_position(structure.records(), arguments)?;
                    let field = field.position_in(structure)?;
                    (Hop::Field { record, field }, &structure.records().get(record)?[field], rest)
                }
                (Value::Cell(cell), [Subscript::Brace(arguments), rest @ ..]) => {
                    let at = self.plain_position(cell, arguments)?;
                    let Some(content) = cell.get(at) else {
                        return rest.is_empty().then_some(Leaf::NewContent(at));
                    };
                    (Hop::Cell(at), content, rest)
                }
                _ => return None,
            };
            visit(hop);
        }
    }

    /// The one value of `slot<subscripts>`.
    #[inline]
    pub(super) fn read_part(&self, slot: Slot, subscripts: &[Subscript]) -> Option<Value> {
        read(self.follow(slot, subscripts, |_| {})?)
    }

    /// The one value of `slot(arguments)`.
    #[inline]
    pub(super) fn read_element(&self, slot: Slot, arguments: &Arguments) -> Option<Value> {
        read(self.element(self.slots[slot].as_ref()?, arguments)?)
    }

    /// `slot<subscripts> = new`, where that replaces a part or adds one to the end of a vector.
    pub(super) fn write_part(
        &mut self,
        slot: Slot,
        subscripts: &[Subscript],
        new: &Value,
    ) -> Option<()> {
        let mut hops: SmallVec<[Hop; 4]> = SmallVec::new();
        let (at, is_content) = match self.follow(slot, subscripts, |hop| hops.push(hop))? {
            Leaf::Whole(_) => (None, false),
            Leaf::Element(_, at) => (Some(at), false),
            Leaf::NewContent(at) => (Some(at), true),
        };
        let mut value = self.slots[slot].as_mut()?;
        for hop in &hops {
            value = match (value, *hop) {
                (Value::Struct(structure), Hop::Field { record, field }) => {
                    &mut Rc::make_mut(structure).records_mut()[record][field]
                }
                (Value::Cell(cell), Hop::Cell(at)) => &mut unique(cell).ok()?[at],
                _ => return None,
            };
        }
        match (value, new, at) {
            (Value::Num(old), Value::Num(x), None) => *old = *x,
            (value, _, None) => *value = new.clone(),
            (Value::Cell(cell), _, Some(at)) if is_content => put(cell, at, new.clone())?,
            // An array of one element is to become a scalar.
            (Value::Double(array), Value::Num(x), Some(at)) if !array.is_empty() => {
                put(array, at, *x)?
            }
            (Value::Logical(array), Value::Bool(flag), Some(at)) if !array.is_empty() => {
                put(array, at, *flag)?
            }
            (Value::Char(array, _), Value::Char(text, _), Some(at)) if text.len() == 1 => {
                put(array, at, text[0])?
            }
            _ => return None,
        }
        Some(())
    }
}

#[inline]
fn read(leaf: Leaf) -> Option<Value> {
    Some(match leaf {
        Leaf::Whole(Value::Num(x)) => Value::Num(*x),
        Leaf::Whole(value) => value.clone(),
        Leaf::Element(Value::Double(array), at) => Value::Num(*array.get(at)?),
        Leaf::Element(Value::Logical(array), at) => Value::Bool(*array.get(at)?),
        Leaf::Element(Value::Char(array, quote), at) => {
            Value::Char(Rc::new(Array::scalar(*array.get(at)?)), *quote)
        }
        Leaf::Element(..) | Leaf::NewContent(_) => return None,
    })
}

/// Replaces the element at `at`, or adds it if that is the length.
#[inline]
fn put<T: Clone>(array: &mut Rc<Array<T>>, at: usize, element: T) -> Option<()> {
    let shape = match array.shape()[..] {
        _ if at < array.len() => return unique(array).ok().map(|array| array[at] = element),
        [0 | 1, _] => Shape::matrix(1, at + 1),
        [_, 1] => Shape::matrix(at + 1, 1),
        _ => return None,
    };
    unique(array).ok()?.rebuild(shape, |elements| elements.push(element)).ok()
}
