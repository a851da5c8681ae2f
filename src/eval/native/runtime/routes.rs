//! Scalars and arrays inside structs, cells and other boxed values.

use std::rc::Rc;

use crate::eval::native::types::{Type, array, number_in, scalar_value};
use crate::eval::tree::Field;
use crate::ops::{self, scalar_position, unique};
use crate::value::{Array, C64, Class, Value, Values};

/// One step from a value to a part of it.
pub enum Turn {
    Field(Field),
    /// With the number of subscripts.
    Paren(usize),
    Brace(usize),
}

/// The way to a part of a struct, a cell, a range or a variable whose class changes.
pub struct Route {
    pub turns: Vec<Turn>,
    pub class: Class,
    /// Whether only its number matters, so that a logical serves for a double.
    pub is_lenient: bool,
}

impl Route {
    /// Its words start with the scalar or the array's descriptor. Each subscript follows from here.
    pub const SUBSCRIPTS: usize = array::WORDS;

    pub fn words(&self) -> usize {
        let subscripts = |turn: &Turn| {
            if let Turn::Paren(count) | Turn::Brace(count) = turn { *count } else { 0 }
        };
        Self::SUBSCRIPTS + self.turns.iter().map(subscripts).sum::<usize>()
    }

    /// Goes through structs and cells as far as it can, and gives the turns that are left.
    #[inline]
    fn follow<'a>(
        &self,
        mut value: &'a Value,
        subscripts: &mut &[u64],
    ) -> Option<(&'a Value, &[Turn])> {
        let mut turns = &self.turns[..];
        loop {
            (value, turns) = match (value, turns) {
                (Value::Struct(structure), [Turn::Field(field), rest @ ..])
                    if structure.numel() == 1 =>
                {
                    (&structure.records()[0][field.position_in(structure)?], rest)
                }
                (Value::Struct(structure), [Turn::Paren(count), Turn::Field(field), rest @ ..]) => {
                    let at = position(structure.records(), subscripts, *count)?;
                    (&structure.records()[at][field.position_in(structure)?], rest)
                }
                (Value::Cell(cell), [Turn::Brace(count), rest @ ..]) => {
                    (&cell[position(cell, subscripts, *count)?], rest)
                }
                _ => return Some((value, turns)),
            };
        }
    }

    /// As [`follow`](Self::follow), copying what is shared. Its other owner keeps alive what
    /// compiled code points at.
    #[inline]
    fn follow_mut<'a>(
        &self,
        mut value: &'a mut Value,
        subscripts: &mut &[u64],
    ) -> Option<(&'a mut Value, &[Turn])> {
        let mut turns = &self.turns[..];
        while !turns.is_empty() && matches!(value, Value::Struct(_) | Value::Cell(_)) {
            (value, turns) = match (value, turns) {
                (Value::Struct(structure), [Turn::Field(field), rest @ ..]) => {
                    let field = field.position_in(structure).filter(|_| structure.numel() == 1)?;
                    (&mut Rc::make_mut(structure).records_mut()[0][field], rest)
                }
                (Value::Struct(structure), [Turn::Paren(count), Turn::Field(field), rest @ ..]) => {
                    let at = position(structure.records(), subscripts, *count)?;
                    let field = field.position_in(structure)?;
                    (&mut Rc::make_mut(structure).records_mut()[at][field], rest)
                }
                (Value::Cell(cell), [Turn::Brace(count), rest @ ..]) => {
                    let at = position(cell, subscripts, *count)?;
                    (&mut unique(cell).ok()?[at], rest)
                }
                _ => return None,
            };
        }
        Some((value, turns))
    }

    fn read(&self, value: &Value, mut subscripts: &[u64]) -> Option<f64> {
        match self.follow(value, &mut subscripts)? {
            (Value::Num(x), []) if self.class == Class::Double => Some(*x),
            (Value::Bool(flag), []) if self.is_lenient || self.class == Class::Logical => {
                Some(u8::from(*flag).into())
            }
            (Value::Double(array), [Turn::Paren(count)]) if self.class == Class::Double => {
                Some(array[position(array, &mut subscripts, *count)?])
            }
            (value, [] | [Turn::Paren(_)]) => self.read_other(value, &numbers(subscripts)),
            _ => None,
        }
    }

    fn read_other(&self, value: &Value, subscripts: &[Value]) -> Option<f64> {
        let fits =
            value.class() == self.class || (self.is_lenient && value.class() == Class::Logical);
        let is_one = if subscripts.is_empty() {
            value.is_scalar()
        } else {
            scalar_position(&value.shape(), subscripts).is_some()
        };
        (fits && is_one && !value.is_complex() && !value.is_sparse())
            .then(|| ops::index(value, subscripts).ok()?.to_f64().ok())?
    }

    fn read_complex(&self, value: &Value, mut subscripts: &[u64]) -> Option<C64> {
        match self.follow(value, &mut subscripts)? {
            (scalar, []) => number_in(scalar),
            (Value::Double(array), [Turn::Paren(count)]) => {
                Some(array[position(array, &mut subscripts, *count)?].into())
            }
            (Value::Complex(array), [Turn::Paren(count)]) => {
                Some(array[position(array, &mut subscripts, *count)?])
            }
            _ => None,
        }
    }

    /// It only ever replaces one number by another, so nothing that compiled code points at is
    /// freed.
    fn write(&self, value: &mut Value, mut subscripts: &[u64], z: C64) -> Option<()> {
        let x = z.re;
        match self.follow_mut(value, &mut subscripts)? {
            (Value::Complex(array), [Turn::Paren(count)]) if self.class == Class::Double => {
                let at = position(array, &mut subscripts, *count)?;
                let stays_complex = z.im != 0.0
                    || array.iter().enumerate().any(|(k, other)| k != at && other.im != 0.0);
                unique(array).ok().filter(|_| stays_complex)?[at] = z;
            }
            (scalar @ (Value::Num(_) | Value::Complex(_)), [])
                if z.im != 0.0 && scalar.is_scalar() =>
            {
                *scalar = z.into()
            }
            _ if z.im != 0.0 => return None,
            (scalar @ (Value::Num(_) | Value::Bool(_)), []) => {
                *scalar = scalar_value(self.class, x)
            }
            (Value::Double(array), [Turn::Paren(count)]) => {
                let at = position(array, &mut subscripts, *count)?;
                unique(array).ok()?[at] = x;
            }
            (Value::Logical(array), [Turn::Paren(count)]) if self.class == Class::Logical => {
                let at = position(array, &mut subscripts, *count)?;
                unique(array).ok()?[at] = x != 0.0;
            }
            _ => return None,
        }
        Some(())
    }
}

fn numbers(words: &[u64]) -> Values {
    words.iter().map(|&bits| Value::Num(f64::from_bits(bits))).collect()
}

#[inline]
fn position<T>(array: &Array<T>, subscripts: &mut &[u64], count: usize) -> Option<usize> {
    match *subscripts.split_off(..count)? {
        [i] => array.position(f64::from_bits(i), None),
        [i, j] => array.position(f64::from_bits(i), Some(f64::from_bits(j))),
        ref many => scalar_position(array.shape(), &numbers(many)),
    }
}

/// The words of the scalar or the descriptor, and those of the subscripts.
///
/// # Safety
/// The code has set aside the route's words on its stack.
unsafe fn split<'a>(route: &Route, words: *mut u64) -> (&'a mut [u64], &'a [u64]) {
    // SAFETY: by this function's contract.
    let (head, subscripts) = unsafe { std::slice::from_raw_parts_mut(words, route.words()) }
        .split_at_mut(Route::SUBSCRIPTS);
    (head, subscripts)
}

pub unsafe extern "C" fn read_route(route: &Route, value: Option<&Value>, words: *mut u64) -> bool {
    // SAFETY: these are the route's words.
    let (head, subscripts) = unsafe { split(route, words) };
    value.and_then(|value| route.read(value, subscripts)).map(|x| head[0] = x.to_bits()).is_some()
}

pub unsafe extern "C" fn read_complex(
    route: &Route,
    value: Option<&Value>,
    words: *mut u64,
) -> bool {
    // SAFETY: these are the route's words.
    let (head, subscripts) = unsafe { split(route, words) };
    let found =
        value.and_then(|value| route.read_complex(value, subscripts)).map(super::with_plain_zero);
    found.map(|z| head[..2].copy_from_slice(&[z.re, z.im].map(f64::to_bits))).is_some()
}

pub unsafe extern "C" fn write_route(
    route: &Route,
    value: Option<&mut Value>,
    words: *mut u64,
) -> bool {
    // SAFETY: these are the route's words.
    let (head, subscripts) = unsafe { split(route, words) };
    value
        .and_then(|value| {
            route.write(
                value,
                subscripts,
                C64::new(f64::from_bits(head[0]), f64::from_bits(head[1])),
            )
        })
        .is_some()
}

/// Describes the array at the end of the route.
pub unsafe extern "C" fn find_array(route: &Route, value: Option<&Value>, words: *mut u64) -> bool {
    // SAFETY: these are the route's words.
    let (head, mut subscripts) = unsafe { split(route, words) };
    let found = value.and_then(|value| route.follow(value, &mut subscripts));
    found.is_some_and(|(leaf, rest)| {
        rest.is_empty() && Type::any_array(route.class).unbox(leaf, head)
    })
}

pub unsafe extern "C" fn find_array_for_writing(
    route: &Route,
    value: Option<&mut Value>,
    words: *mut u64,
) -> bool {
    // SAFETY: these are the route's words.
    let (head, mut subscripts) = unsafe { split(route, words) };
    let found = value.and_then(|value| route.follow_mut(value, &mut subscripts));
    found.is_some_and(|(leaf, rest)| {
        rest.is_empty() && Type::any_array(route.class).unbox_for_writing(leaf, head)
    })
}
