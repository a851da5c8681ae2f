//! Scalars and arrays inside structs, cells and other boxed values, which the runtime reads and
//! writes.

use super::{Attempt, Operand, Translator, Unsupported};
use crate::eval::jit::ir::{Address, Helper, Reg, Unit};
use crate::eval::jit::runtime::{self, AccessPath};
use crate::eval::jit::types::{Type, fits_register};
use crate::eval::tree::{Arguments, Slot, Subscript};
use crate::ops;
use crate::value::{Class, Value};

impl Translator<'_> {
    /// The steps of a chain of subscripts, and the numbers in them.
    fn path(&mut self, chain: &[Link]) -> Attempt<(Vec<Subscript<usize>>, Vec<Reg>)> {
        let mut steps = Vec::new();
        let mut numbers = Vec::new();
        for &link in chain {
            let (arguments, step): (_, fn(usize) -> Subscript<usize>) = match link {
                Link::Written(Subscript::Field(field)) => {
                    steps.push(Subscript::Field(field.clone()));
                    continue;
                }
                Link::Parens(arguments) | Link::Written(Subscript::Paren(arguments)) => {
                    (arguments, Subscript::Paren)
                }
                Link::Written(Subscript::Brace(arguments)) => (arguments, Subscript::Brace),
                Link::Written(Subscript::DynamicField(_)) => return Err(Unsupported),
            };
            if arguments.uses_end || arguments.exprs.is_empty() {
                return Err(Unsupported);
            }
            for expr in &arguments.exprs {
                let [x] = self.subscript(expr)?[..] else { return Err(Unsupported) };
                numbers.push(x);
            }
            steps.push(step(arguments.exprs.len()));
        }
        Ok((steps, numbers))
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
        let (steps, numbers) = match self.target(slot, chain, true)? {
            Target::Scalar(steps, numbers) => (steps, numbers),
            Target::Array(prefix, arguments) => {
                let array = self.find_array(runtime::FIND_ARRAY, slot, address, prefix)?;
                return arguments
                    .map_or(Ok(array.clone()), |arguments| self.index(&array, arguments));
            }
        };
        let prefix = &chain[..chain.len().saturating_sub(1)];
        if [chain, prefix]
            .iter()
            .any(|chain| matches!(self.first_at(slot, chain), Some(Value::Complex(_))))
        {
            let path = AccessPath { steps, class: Class::Double, is_lenient: false };
            let words = self.call_path(runtime::READ_COMPLEX, path, address, &numbers, &[])?;
            return Ok(self.load_complex(words));
        }
        let class = match self.first_at(slot, chain) {
            Some(leaf)
                if !leaf.is_scalar() || leaf.is_complex() || !fits_register(leaf.class()) =>
            {
                return Err(Unsupported);
            }
            Some(leaf) if !is_lenient || leaf.class() != Class::Logical => leaf.class(),
            _ => Class::Double,
        };
        let path = AccessPath { steps, class, is_lenient: is_lenient && class == Class::Double };
        let words = self.call_path(runtime::READ_PATH, path, address, &numbers, &[])?;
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
            Target::Scalar(steps, numbers) => self.write_path(address, steps, &numbers, value),
            Target::Array(prefix, arguments) => {
                match (
                    self.find_array(runtime::FIND_ARRAY_FOR_WRITING, slot, address, prefix)?,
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
        let (prefix, arguments) = match *chain {
            [ref prefix @ .., Link::Written(Subscript::Paren(arguments))] => {
                (prefix, Some(arguments))
            }
            _ => (chain, None),
        };
        let is_array = !prefix.is_empty()
            && self
                .first_at(slot, prefix)
                .is_some_and(|part| matches!(Type::of(&part), Type::Array { .. }));
        if may_be_scalar && (!is_array || arguments.is_some()) {
            let mark = self.program.insts.len();
            if let Ok((steps, numbers)) = self.path(chain) {
                return Ok(Target::Scalar(steps, numbers));
            }
            self.program.truncate(mark);
        }
        if is_array { Ok(Target::Array(prefix, arguments)) } else { Err(Unsupported) }
    }

    fn find_array(
        &mut self,
        function: Helper<3>,
        slot: Slot,
        address: Address,
        prefix: &[Link],
    ) -> Attempt<Operand> {
        let sample = self.first_at(slot, prefix).ok_or(Unsupported)?;
        let (steps, numbers) = self.path(prefix)?;
        let path = AccessPath { steps, class: sample.class(), is_lenient: false };
        Ok(Operand::Stored(
            Type::of(&sample),
            self.call_path(function, path, address, &numbers, &[])?,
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

    pub(super) fn write_path(
        &mut self,
        address: Address,
        steps: Vec<Subscript<usize>>,
        numbers: &[Reg],
        value: &Operand,
    ) -> Attempt<()> {
        let (class, parts) = match *value {
            Operand::Scalar(class, x) => (class, [x, self.program.number(0.0)]),
            _ => (Class::Double, self.parts(value)?),
        };
        let path = AccessPath { steps, class, is_lenient: false };
        self.call_path(runtime::WRITE_PATH, path, address, numbers, &parts).map(drop)
    }

    fn call_path(
        &mut self,
        function: Helper<3>,
        path: AccessPath,
        address: Address,
        numbers: &[Reg],
        parts: &[Reg],
    ) -> Attempt<Address> {
        let words = self.program.scratch(path.words());
        for (at, &x) in (0..).zip(parts).chain((AccessPath::SUBSCRIPTS..).zip(numbers)) {
            let x = self.number(x);
            self.program.store(Unit::NUMBER, words.plus(at), x);
        }
        let args = [self.retain(path), self.program.load(Unit::Word, address), words.base];
        let succeeded = self.program.call(function, args);
        self.guard(succeeded).map(|()| words)
    }
}

/// How the end of a chain is reached.
enum Target<'a> {
    /// With the numbers in the steps.
    Scalar(Vec<Subscript<usize>>, Vec<Reg>),
    /// The prefix to an array, and any subscripts on it.
    Array(&'a [Link<'a>], Option<&'a Arguments>),
}

/// A subscript of a chain, or the lone one of `name(arguments)`.
#[derive(Clone, Copy)]
pub(super) enum Link<'a> {
    Written(&'a Subscript),
    Parens(&'a Arguments),
}
