//! Functions without side effects other than random draws, compiled once for each list of argument
//! types.
//!
//! Such a function may fail at any point: its caller then has the tree-walker make the whole call.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use super::heat::Heat;
use super::runtime::{self, Activation, Entry};
use super::translate;
use super::types::Type;
use crate::eval::Evaluator;
use crate::eval::code::UserFunction;
use crate::eval::tree::Slot;
use crate::value::{Capture, Value, Values};

/// The calls after which a function is compiled for its own sake. A loop that calls it comes first.
const HOT_CALLS: u64 = 3000;
/// The failures after which the tree-walker stops entering a compiled function.
const MAX_FAILURES: u32 = 8;
const MAX_SPECIALISATIONS: usize = 12;

#[derive(Default)]
pub struct FunctionCache {
    pub heat: Heat,
    specialisations: RefCell<Vec<Rc<Specialisation>>>,
    /// The one that the tree-walker enters, and how often that has failed.
    entered: RefCell<Option<Rc<Specialisation>>>,
    failures: Cell<u32>,
}

/// What a function is compiled for. Its state is the captures, the arguments and then the results.
#[derive(Clone, PartialEq)]
pub struct Signature {
    pub captures: Vec<(Slot, Type)>,
    pub arguments: Vec<Type>,
    pub outputs: usize,
}

impl Signature {
    pub fn inputs(&self) -> impl Iterator<Item = &Type> {
        self.captures.iter().map(|(_, capture)| capture).chain(&self.arguments)
    }

    pub fn input_words(&self) -> usize {
        self.inputs().map(Type::words).sum()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Compiling,
    Compiled,
    Unsupported,
}

pub struct Specialisation {
    pub signature: Signature,
    /// Set by the first way out of the function, or guessed by a recursive call before that.
    pub results: RefCell<Option<Vec<Type>>>,
    /// Callers load this at each call, so that they can be compiled first. It returns 1 for
    /// success.
    pub entry: Cell<Entry>,
    pub stage: Cell<Stage>,
    /// Whether it may draw random numbers, which its caller takes back if it fails.
    pub draws: Cell<bool>,
    generation: u64,
    /// What the code points at.
    retained: RefCell<Vec<Rc<dyn Any>>>,
}

impl Evaluator {
    /// The function compiled for `signature`. It is still being compiled if the call is recursive.
    pub(super) fn specialise(
        &mut self,
        function: &Rc<UserFunction>,
        signature: Signature,
        nesting: usize,
    ) -> Option<Rc<Specialisation>> {
        let generation = self.session.path.generation();
        let known = &function.native.specialisations;
        known.borrow_mut().retain(|old| old.generation == generation);
        if let Some(found) = known.borrow().iter().find(|known| known.signature == signature) {
            return (found.stage.get() != Stage::Unsupported).then(|| found.clone());
        }
        if known.borrow().len() >= MAX_SPECIALISATIONS {
            return None;
        }
        let entry = Cell::new(runtime::fail as Entry);
        let new = Specialisation {
            signature,
            results: None.into(),
            entry,
            stage: Stage::Compiling.into(),
            draws: false.into(),
            generation,
            retained: Vec::new().into(),
        };
        let new = Rc::new(new);
        known.borrow_mut().push(new.clone());
        let compiled =
            translate::function(self, function, &new, nesting).and_then(|(program, retained)| {
                new.retained.replace(retained);
                self.native.generate(&program).map(|entry| new.entry.set(entry))
            });
        new.stage.set(if compiled.is_some() { Stage::Compiled } else { Stage::Unsupported });
        compiled.map(|()| new)
    }

    /// Makes the call in compiled code, and returns whether that worked.
    #[inline(never)]
    pub(in crate::eval) fn call_native(
        &mut self,
        function: &Rc<UserFunction>,
        captures: &[Capture],
        args: &[Value],
        outputs: usize,
        out: &mut Values,
    ) -> bool {
        let cache = &function.native;
        let current = cache
            .entered
            .borrow()
            .clone()
            .filter(|entered| entered.generation == self.session.path.generation());
        let compiled = current.or_else(|| {
            cache.heat.is_due(self.native.mode, HOT_CALLS).then_some(())?;
            let captures =
                captures.iter().map(|capture| (capture.slot, Type::of(&capture.value))).collect();
            let signature =
                Signature { captures, arguments: args.iter().map(Type::of).collect(), outputs };
            let compiled = self.specialise(function, signature, 0);
            cache.entered.replace(compiled.clone());
            cache.failures.set(0);
            compiled
        });
        let Some(compiled) = compiled.filter(|_| !self.session.profile.is_on) else { return false };
        let succeeded = self.enter_function(&compiled, captures, args, outputs, out);
        // Failures count for more than successes, because the work of a failed call is done twice.
        cache.failures.set(if succeeded {
            cache.failures.get().saturating_sub(1)
        } else {
            cache.failures.get() + 4
        });
        if cache.failures.get() >= 4 * MAX_FAILURES {
            cache.entered.take();
            cache.heat.work.set(0);
        }
        succeeded
    }

    fn enter_function(
        &mut self,
        compiled: &Specialisation,
        captures: &[Capture],
        args: &[Value],
        outputs: usize,
        out: &mut Values,
    ) -> bool {
        let signature = &compiled.signature;
        let results = compiled.results.borrow();
        let results = results.as_deref().unwrap_or_default();
        let same_captures = captures
            .iter()
            .map(|capture| capture.slot)
            .eq(signature.captures.iter().map(|(slot, _)| *slot));
        if !same_captures || args.len() != signature.arguments.len() || outputs != signature.outputs
        {
            return false;
        }
        let mut state: SmallVec<[u64; 32]> =
            smallvec![0; signature.inputs().chain(results).map(Type::words).sum()];
        let mut offset = 0;
        for (input, value) in
            signature.inputs().zip(captures.iter().map(|capture| &capture.value).chain(args))
        {
            if !input.unbox(value, &mut state[offset..]) {
                return false;
            }
            offset += input.words();
        }
        let depth_left = self.native_depth_left();
        if compiled.draws.get() {
            self.session.random.mark();
        }
        let mut activation = Activation { evaluator: self, run: None };
        // SAFETY: the state is laid out as the signature says, and describes values that are
        // borrowed throughout.
        if unsafe { compiled.entry.get()(&mut activation, state.as_mut_ptr(), depth_left) } == 0 {
            if compiled.draws.get() {
                self.session.random.rewind();
            }
            return false;
        }
        for result in results {
            out.push(result.rebox(&state[offset..]));
            offset += result.words();
        }
        true
    }
}
