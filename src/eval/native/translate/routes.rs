//! Scalars and arrays inside structs, cells and other boxed values, which the runtime reads and
//! writes.

use super::{Attempt, Operand, Translator, Unsupported};
use crate::eval::native::ir::{Address, Kind, Reg, Unit};
use crate::eval::native::runtime::{self, Route, Turn};
use crate::eval::native::types::{Type, is_native};
use crate::eval::tree::{Arguments, Slot, Subscript};
use crate::ops;
use crate::value::{Class, Value};

impl Translator<'_> {
    /// The turns of a chain of subscripts, and the numbers in them.
    fn route(&mut self, chain: &[Link]) -> Attempt<(Vec<Turn>, Vec<Reg>)> {
        let mut turns = Vec::new();
        let mut numbers = Vec::new();
        for &link in chain {
            let (arguments, turn): (_, fn(usize) -> Turn) = match link {
                Link::Written(Subscript::Field(field)) => {
                    turns.push(Turn::Field(field.clone()));
                    continue;
                }
                Link::Parens(arguments) | Link::Written(Subscript::Paren(arguments)) => {
                    (arguments, Turn::Paren)
                }
                Link::Written(Subscript::Brace(arguments)) => (arguments, Turn::Brace),
                Link::Written(Subscript::DynamicField(_)) => return Err(Unsupported),
            };
            if arguments.uses_end || arguments.exprs.is_empty() {
                return Err(Unsupported);
            }
            for expr in &arguments.exprs {
                let [x] = self.subscript(expr)?[..] else { return Err(Unsupported) };
                numbers.push(x);
            }
            turns.push(turn(arguments.exprs.len()));
        }
        Ok((turns, numbers))
    }

    /// What `chain` leads to from the boxed value of `slot`. Its type is guessed from the first
    /// such part.
    pub(super) fn read_part(
        &mut self,
        slot: Slot,
        address: Address,
        chain: &[Link],
        is_lenient: bool,
    ) -> Attempt<Operand> {
        let (turns, numbers) = match self.target(slot, chain, true)? {
            Target::Scalar(turns, numbers) => (turns, numbers),
            Target::Array(way, arguments) => {
                let array = self.find_array(runtime::find_array as _, slot, address, way)?;
                return arguments
                    .map_or(Ok(array.clone()), |arguments| self.index(&array, arguments));
            }
        };
        let way = &chain[..chain.len().saturating_sub(1)];
        if [chain, way]
            .iter()
            .any(|chain| matches!(self.first_at(slot, chain), Some(Value::Complex(_))))
        {
            let route = Route { turns, class: Class::Double, is_lenient: false };
            let words =
                self.call_route(runtime::read_complex as _, route, address, &numbers, &[])?;
            return Ok(self.load_complex(words));
        }
        let class = match self.first_at(slot, chain) {
            Some(leaf) if !leaf.is_scalar() || leaf.is_complex() || !is_native(leaf.class()) => {
                return Err(Unsupported);
            }
            Some(leaf) if !is_lenient || leaf.class() != Class::Logical => leaf.class(),
            _ => Class::Double,
        };
        let route = Route { turns, class, is_lenient: is_lenient && class == Class::Double };
        let words = self.call_route(runtime::read_route as _, route, address, &numbers, &[])?;
        Ok(Operand::Scalar(class, self.program.load(Unit::NUMBER, words)))
    }

    pub(super) fn write_part(
        &mut self,
        slot: Slot,
        address: Address,
        chain: &[Link],
        value: &Operand,
    ) -> Attempt<()> {
        match self.target(slot, chain, value.is_number())? {
            Target::Scalar(turns, numbers) => self.write_route(address, turns, &numbers, value),
            Target::Array(way, arguments) => {
                match (
                    self.find_array(runtime::find_array_for_writing as _, slot, address, way)?,
                    arguments,
                ) {
                    (array, Some(arguments)) => {
                        self.write_elements(&array, arguments, &mut |_| Ok(value.clone()))
                    }
                    (Operand::Stored(of_type, words), None) => {
                        self.overwrite(&of_type, words, value)
                    }
                    _ => Err(Unsupported),
                }
            }
        }
    }

    /// One element is reached as a scalar where it can be, since that also serves a range or a lone
    /// number.
    fn target<'c>(
        &mut self,
        slot: Slot,
        chain: &'c [Link<'c>],
        may_be_scalar: bool,
    ) -> Attempt<Target<'c>> {
        let (way, arguments) = match *chain {
            [ref way @ .., Link::Written(Subscript::Paren(arguments))] => (way, Some(arguments)),
            _ => (chain, None),
        };
        let is_array = !way.is_empty()
            && self
                .first_at(slot, way)
                .is_some_and(|part| matches!(Type::of(&part), Type::Array { .. }));
        if may_be_scalar && (!is_array || arguments.is_some()) {
            let mark = self.program.insts.len();
            if let Ok((turns, numbers)) = self.route(chain) {
                return Ok(Target::Scalar(turns, numbers));
            }
            self.program.truncate(mark);
        }
        if is_array { Ok(Target::Array(way, arguments)) } else { Err(Unsupported) }
    }

    fn find_array(
        &mut self,
        function: *const (),
        slot: Slot,
        address: Address,
        way: &[Link],
    ) -> Attempt<Operand> {
        let sample = self.first_at(slot, way).ok_or(Unsupported)?;
        let (turns, numbers) = self.route(way)?;
        let route = Route { turns, class: sample.class(), is_lenient: false };
        Ok(Operand::Stored(
            Type::of(&sample),
            self.call_route(function, route, address, &numbers, &[])?,
        ))
    }

    /// What the chain leads to when every subscript is 1.
    fn first_at(&self, slot: Slot, chain: &[Link]) -> Option<Value> {
        chain.iter().try_fold(self.sample(slot)?, |value, link| match link {
            _ if !value.is_arithmetic()
                && value.as_struct().is_none()
                && value.as_cell().is_none() =>
            {
                Some(value)
            }
            Link::Written(Subscript::Field(field)) if value.is_scalar() => {
                value.as_struct()?.get(&field.name).cloned()
            }
            Link::Parens(_) | Link::Written(Subscript::Paren(_)) => {
                ops::index(&value, &[Value::Num(1.0)]).ok()
            }
            Link::Written(Subscript::Brace(_)) => value.as_cell()?.first().cloned(),
            _ => None,
        })
    }

    pub(super) fn write_route(
        &mut self,
        address: Address,
        turns: Vec<Turn>,
        numbers: &[Reg],
        value: &Operand,
    ) -> Attempt<()> {
        let (class, parts) = match *value {
            Operand::Scalar(class, x) => (class, [x, self.program.number(0.0)]),
            _ => (Class::Double, self.parts(value)?),
        };
        let route = Route { turns, class, is_lenient: false };
        self.call_route(runtime::write_route as _, route, address, numbers, &parts).map(drop)
    }

    fn call_route(
        &mut self,
        function: *const (),
        route: Route,
        address: Address,
        numbers: &[Reg],
        parts: &[Reg],
    ) -> Attempt<Address> {
        let words = self.program.scratch(route.words());
        for (at, &x) in (0..).zip(parts).chain((Route::SUBSCRIPTS..).zip(numbers)) {
            let x = self.number(x);
            self.program.store(Unit::NUMBER, words.plus(at), x);
        }
        let args = [self.retain(route), self.program.load(Unit::Word, address), words.base];
        let succeeded = self.program.call(function, &args, Kind::Flag);
        self.guard(succeeded).map(|()| words)
    }
}

/// How the end of a chain is reached.
enum Target<'a> {
    /// With the numbers in the turns.
    Scalar(Vec<Turn>, Vec<Reg>),
    /// The way to an array, and any subscripts on it.
    Array(&'a [Link<'a>], Option<&'a Arguments>),
}

/// A subscript of a chain, or the lone one of `name(arguments)`.
#[derive(Clone, Copy)]
pub(super) enum Link<'a> {
    Written(&'a Subscript),
    Parens(&'a Arguments),
}
