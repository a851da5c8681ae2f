//! Scalars inside structs, cells and other boxed values, which the runtime reads and writes.

use super::{Attempt, Operand, Translator, Unsupported};
use crate::eval::native::ir::{Address, Kind, Reg, Unit};
use crate::eval::native::runtime::{self, Route, Turn};
use crate::eval::native::types::is_native;
use crate::eval::tree::{Arguments, Slot, Subscript};
use crate::ops;
use crate::value::{Class, Value};

impl Translator<'_> {
    /// The turns of a chain of subscripts, and the numbers in them.
    pub(super) fn route<'e>(&mut self, chain: impl IntoIterator<Item = Link<'e>>) -> Attempt<(Vec<Turn>, Vec<Reg>)> {
        let (mut turns, mut numbers) = (Vec::new(), Vec::new());
        for link in chain {
            let (arguments, turn): (_, fn(usize) -> Turn) = match link {
                Link::Written(Subscript::Field(field)) => {
                    turns.push(Turn::Field(field.clone()));
                    continue;
                }
                Link::Parens(arguments) | Link::Written(Subscript::Paren(arguments)) => (arguments, Turn::Paren),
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

    /// The scalar at the end of `turns` from the boxed value of `slot`. Its class is guessed from the first such scalar.
    pub(super) fn read_route(
        &mut self,
        slot: Slot,
        address: Address,
        turns: Vec<Turn>,
        numbers: &[Reg],
        is_lenient: bool,
    ) -> Attempt<Operand> {
        let class = match self.sample(slot).and_then(|value| first_at(value, &turns)) {
            Some(leaf) if !leaf.is_scalar() || leaf.is_complex() || !is_native(leaf.class()) => {
                return Err(Unsupported);
            }
            Some(leaf) if !is_lenient || leaf.class() != Class::Logical => leaf.class(),
            _ => Class::Double,
        };
        let route = Route { turns, class, is_lenient: is_lenient && class == Class::Double };
        let words = self.call_route(runtime::read_route as _, route, address, numbers, None)?;
        Ok(Operand::Scalar(class, self.program.load(Unit::NUMBER, words)))
    }

    pub(super) fn write_route(
        &mut self,
        address: Address,
        turns: Vec<Turn>,
        numbers: &[Reg],
        class: Class,
        x: Reg,
    ) -> Attempt<()> {
        self.call_route(runtime::write_route as _, Route { turns, class, is_lenient: false }, address, numbers, Some(x))
            .map(drop)
    }

    fn call_route(
        &mut self,
        function: *const (),
        route: Route,
        address: Address,
        numbers: &[Reg],
        x: Option<Reg>,
    ) -> Attempt<Address> {
        let words = self.program.scratch(route.words());
        for (at, &x) in x.iter().map(|x| (0, x)).chain((1..).zip(numbers)) {
            let x = self.number(x);
            self.program.store(Unit::NUMBER, words.plus(at), x);
        }
        let args = [self.retain(route), self.program.load(Unit::Word, address), words.base];
        let succeeded = self.program.call(function, &args, Kind::Flag);
        self.guard(succeeded).map(|()| words)
    }
}

/// A subscript of a chain, or the lone one of `name(arguments)`.
pub(super) enum Link<'a> {
    Written(&'a Subscript),
    Parens(&'a Arguments),
}

/// What the turns lead to when every subscript is 1.
fn first_at(value: Value, turns: &[Turn]) -> Option<Value> {
    turns.iter().try_fold(value, |value, turn| match turn {
        _ if !value.is_arithmetic() && value.as_struct().is_none() && value.as_cell().is_none() => Some(value),
        Turn::Field(field) => value.as_struct()?.get(&field.name).cloned(),
        Turn::Paren(_) => ops::index(&value, &[Value::Num(1.0)]).ok(),
        Turn::Brace(_) => value.as_cell()?.first().cloned(),
    })
}
