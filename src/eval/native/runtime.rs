//! The functions that compiled code calls.
//!
//! Their pointers come from compiled code, which passes only what [`translate`](super::translate) gave it: data that the
//! compiled unit keeps alive, words of its own state or stack, and values that nothing moves while it runs.

use std::rc::Rc;

use smallvec::SmallVec;

use super::compiled_loop::LoopRun;
use super::types::{Type, array, scalar_value};
use crate::eval::Evaluator;
use crate::eval::tree::Field;
use crate::numeric::linalg;
use crate::ops::elementary::Mapper;
use crate::ops::{self, scalar, scalar_position, unique};
use crate::runtime::Builtin;
use crate::value::{Array, Class, Shape, Value, Values};

/// A compiled loop or function: it takes its state, and how many more calls may nest.
pub type Entry = unsafe extern "C" fn(*mut Activation, *mut u64, i64) -> i64;

/// One run of compiled code.
pub struct Activation<'a> {
    pub evaluator: &'a mut Evaluator,
    pub run: Option<LoopRun<'a>>,
}

/// What [`walk`] returns: the statement is done or the condition false; the condition is true; or the code must leave.
pub const GO_ON: i64 = 0;
pub const HOLDS: i64 = 1;
pub const LEAVE: i64 = 2;

/// Stands for a function that has not been compiled.
pub extern "C" fn fail(_: *mut Activation, _: *mut u64, _: i64) -> i64 {
    0
}

/// Has the tree-walker run a statement or a condition of the loop.
pub unsafe extern "C" fn walk(activation: *mut Activation, state: *mut u64, site: usize) -> i64 {
    // SAFETY: the activation is the one that the code was entered with, and nothing else uses it during this call.
    let Activation { evaluator, run: Some(run) } = (unsafe { &mut *activation }) else { return LEAVE };
    // SAFETY: the state is the loop's own, of this length, and the code waits while it is changed.
    let state = unsafe { std::slice::from_raw_parts_mut(state, run.state_words()) };
    run.walk(evaluator, state, site)
}

pub extern "C" fn map(mapper: &Mapper, x: f64) -> f64 {
    mapper.real(x)
}

/// Applies one of the functions that an intrinsic of two doubles stands for.
pub extern "C" fn of_two(function: &fn(f64, f64) -> f64, x: f64, y: f64) -> f64 {
    function(x, y)
}

/// NaN where the result is complex.
pub extern "C" fn power(base: f64, exponent: f64) -> f64 {
    scalar::power(base, exponent)
}

/// The doubles at a stride, side by side.
///
/// # Safety
/// There are `len` of them.
unsafe fn contiguous(data: *const f64, stride: usize, len: usize, copy: &mut SmallVec<[f64; 128]>) -> &[f64] {
    if stride == 1 && len > 0 {
        // SAFETY: by this function's contract.
        return unsafe { std::slice::from_raw_parts(data, len) };
    }
    // SAFETY: by this function's contract.
    copy.extend((0..len).map(|at| unsafe { *data.add(at * stride) }));
    copy
}

/// A row times a column.
pub unsafe extern "C" fn dot(a: *const f64, a_stride: usize, b: *const f64, b_stride: usize, len: usize) -> f64 {
    let (mut a_copy, mut b_copy) = (SmallVec::new(), SmallVec::new());
    // SAFETY: guards have checked that both vectors have `len` elements at these strides.
    match unsafe { (contiguous(a, a_stride, len, &mut a_copy), contiguous(b, b_stride, len, &mut b_copy)) } {
        ([x], [y]) => x * y,
        (a, b) => linalg::inner_product(a, b),
    }
}

/// The Euclidean norm of a vector.
pub unsafe extern "C" fn norm(data: *const f64, stride: usize, len: usize) -> f64 {
    let mut copy = SmallVec::new();
    // SAFETY: guards have checked that the vector has `len` elements at this stride.
    linalg::vector_norm(unsafe { contiguous(data, stride, len, &mut copy) }, 2.0)
}

/// One step from a value to a part of it.
pub enum Turn {
    Field(Field),
    /// With the number of subscripts.
    Paren(usize),
    Brace(usize),
}

/// The way to a scalar inside a struct, a cell, a range or a variable whose class changes.
pub struct Route {
    pub turns: Vec<Turn>,
    pub class: Class,
    /// Whether only its number matters, so that a logical serves for a double.
    pub is_lenient: bool,
}

impl Route {
    /// Its words are the scalar, and then each subscript.
    pub fn words(&self) -> usize {
        1 + self
            .turns
            .iter()
            .map(|turn| if let Turn::Paren(count) | Turn::Brace(count) = turn { *count } else { 0 })
            .sum::<usize>()
    }

    fn read(&self, mut value: &Value, mut subscripts: &[f64]) -> Option<f64> {
        let mut turns = &self.turns[..];
        loop {
            (value, turns) = match (value, turns) {
                (Value::Num(x), []) if self.class == Class::Double => return Some(*x),
                (Value::Bool(flag), []) if self.is_lenient || self.class == Class::Logical => {
                    return Some(u8::from(*flag).into());
                }
                (Value::Struct(structure), [Turn::Field(field), rest @ ..]) if structure.numel() == 1 => {
                    (&structure.records()[0][field.position_in(structure)?], rest)
                }
                (Value::Struct(structure), [Turn::Paren(count), Turn::Field(field), rest @ ..]) => (
                    &structure.records()[position(structure.records(), &mut subscripts, *count)?]
                        [field.position_in(structure)?],
                    rest,
                ),
                (Value::Cell(cell), [Turn::Brace(count), rest @ ..]) => {
                    (&cell[position(cell, &mut subscripts, *count)?], rest)
                }
                (Value::Double(array), [Turn::Paren(count)]) if self.class == Class::Double => {
                    return Some(array[position(array, &mut subscripts, *count)?]);
                }
                (_, [] | [Turn::Paren(_)]) => return self.read_other(value, subscripts),
                _ => return None,
            };
        }
    }

    fn read_other(&self, value: &Value, subscripts: &[f64]) -> Option<f64> {
        let subscripts: Values = subscripts.iter().map(|&x| Value::Num(x)).collect();
        let fits = value.class() == self.class || (self.is_lenient && value.class() == Class::Logical);
        let is_one = if subscripts.is_empty() {
            value.is_scalar()
        } else {
            scalar_position(&value.shape(), &subscripts).is_some()
        };
        (fits && is_one && !value.is_complex() && !value.is_sparse())
            .then(|| ops::index(value, &subscripts).ok()?.to_f64().ok())?
    }

    /// It only ever replaces one number by another, so nothing that compiled code points at is freed.
    fn write(&self, mut value: &mut Value, mut subscripts: &[f64], x: f64) -> Option<()> {
        let mut turns = &self.turns[..];
        loop {
            if turns.is_empty() {
                return matches!(value, Value::Num(_) | Value::Bool(_)).then(|| *value = scalar_value(self.class, x));
            }
            (value, turns) = match (value, turns) {
                (Value::Struct(structure), [Turn::Field(field), rest @ ..]) => {
                    let field = field.position_in(structure).filter(|_| structure.numel() == 1)?;
                    (&mut Rc::make_mut(structure).records_mut()[0][field], rest)
                }
                (Value::Struct(structure), [Turn::Paren(count), Turn::Field(field), rest @ ..]) => {
                    let (at, field) =
                        (position(structure.records(), &mut subscripts, *count)?, field.position_in(structure)?);
                    (&mut Rc::make_mut(structure).records_mut()[at][field], rest)
                }
                (Value::Cell(cell), [Turn::Brace(count), rest @ ..]) => {
                    let at = position(cell, &mut subscripts, *count)?;
                    (&mut unique(cell).ok()?[at], rest)
                }
                (Value::Double(array), [Turn::Paren(count)]) => {
                    let at = position(array, &mut subscripts, *count)?;
                    return unique(array).ok().map(|array| array[at] = x);
                }
                (Value::Logical(array), [Turn::Paren(count)]) if self.class == Class::Logical => {
                    let at = position(array, &mut subscripts, *count)?;
                    return unique(array).ok().map(|array| array[at] = x != 0.0);
                }
                _ => return None,
            };
        }
    }
}

#[inline]
fn position<T>(array: &Array<T>, subscripts: &mut &[f64], count: usize) -> Option<usize> {
    match *subscripts.split_off(..count)? {
        [i] => array.position(i, None),
        [i, j] => array.position(i, Some(j)),
        ref many => scalar_position(array.shape(), &many.iter().map(|&x| Value::Num(x)).collect::<Values>()),
    }
}

pub unsafe extern "C" fn read_route(route: &Route, value: Option<&Value>, words: *mut f64) -> bool {
    // SAFETY: the code has set aside the route's words on its stack.
    let words = unsafe { std::slice::from_raw_parts_mut(words, route.words()) };
    value.and_then(|value| route.read(value, &words[1..])).map(|x| words[0] = x).is_some()
}

pub unsafe extern "C" fn write_route(route: &Route, value: Option<&mut Value>, words: *const f64) -> bool {
    // SAFETY: the code has set aside and filled the route's words on its stack.
    let words = unsafe { std::slice::from_raw_parts(words, route.words()) };
    value.and_then(|value| route.write(value, &words[1..], words[0])).is_some()
}

/// How an argument of a builtin is laid out in words.
pub enum Argument {
    Typed(Type),
    /// The address of the first double, the stride and the length of a row or a column of a matrix.
    Slice {
        is_row: bool,
    },
}

/// A call of a builtin that gives a scalar.
pub struct BuiltinCall {
    pub name: &'static str,
    pub builtin: &'static Builtin,
    pub arguments: Vec<Argument>,
    pub result: Class,
    /// The result, and then each argument.
    pub words: usize,
}

pub unsafe extern "C" fn call_builtin(activation: *mut Activation, call: &BuiltinCall, words: *mut u64) -> bool {
    // SAFETY: the activation is the one that the code was entered with, and the call's words are on its stack.
    let (activation, words) = unsafe { (&mut *activation, std::slice::from_raw_parts_mut(words, call.words)) };
    let (mut args, mut rest) = (Values::new(), &words[1..]);
    for argument in &call.arguments {
        // SAFETY: the words describe a value that is still in its variable.
        match unsafe { argument_value(argument, &mut rest) } {
            Some(value) => args.push(value),
            None => return false,
        }
    }
    let mut results = Values::new();
    let outcome =
        activation.evaluator.guarded(|evaluator| call.builtin.call_into(evaluator, call.name, &args, 1, &mut results));
    let x = match (outcome, &results[..]) {
        (Ok(()), [Value::Num(x)]) if call.result == Class::Double => Some(*x),
        (Ok(()), [result]) if Type::of(result) == Type::Scalar(call.result) => result.to_f64().ok(),
        _ => None,
    };
    x.map(|x| words[0] = x.to_bits()).is_some()
}

/// # Safety
/// Any address in the words is zero, or that of a live value or of elements with the given stride and length.
unsafe fn argument_value(argument: &Argument, rest: &mut &[u64]) -> Option<Value> {
    let words = rest.split_off(..if let Argument::Typed(of_type) = argument { of_type.words() } else { 3 })?;
    // SAFETY: by this function's contract.
    let value_at =
        |address: u64| unsafe { std::ptr::with_exposed_provenance::<Value>(address as usize).as_ref() }.cloned();
    match argument {
        Argument::Typed(Type::Array { .. }) => value_at(words[array::VALUE]),
        Argument::Typed(Type::Boxed) => value_at(words[0]),
        Argument::Typed(Type::Function(..)) => None,
        Argument::Typed(plain) => Some(plain.rebox(words)),
        Argument::Slice { is_row } => {
            let (data, stride, len) =
                (std::ptr::with_exposed_provenance::<f64>(words[0] as usize), words[1] as usize, words[2] as usize);
            let shape = if *is_row { Shape::matrix(1, len) } else { Shape::matrix(len, 1) };
            // SAFETY: by this function's contract.
            Array::generate(shape, |at| unsafe { *data.add(at * stride) }).ok().map(Value::from)
        }
    }
}
