//! Functions without side effects other than random draws, compiled once for each list of argument
//! types.
//!
//! Such a function may fail at any point, and the tree-walker then repeats the whole call.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use super::runtime::{self, Activation, Entry, LEAVE};
use super::translate;
use super::types::Type;
use super::unit::{Signature, Specialisation, Stage};
use crate::eval::Evaluator;
use crate::eval::tree::UserFunction;
use crate::value::{Capture, Value, Values};

/// The number of calls after which a function is compiled on its own. This is high, so that a
/// calling loop gets compiled first.
const HOT_CALLS: u64 = 3000;
/// The failures after which the tree-walker stops entering a compiled function.
const MAX_FAILURES: u32 = 8;
const MAX_SPECIALISATIONS: usize = 12;

#[derive(Default)]
struct FunctionCache {
    specialisations: RefCell<Vec<Rc<Specialisation>>>,
    /// The specialisation that the tree-walker calls. `failures` scores how often it fails.
    entered: RefCell<Option<Rc<Specialisation>>>,
    failures: Cell<u32>,
}

impl Evaluator {
    /// The function compiled for `signature`. For a recursive call, its compilation is still in
    /// progress.
    pub(super) fn specialise(
        &mut self,
        function: &Rc<UserFunction>,
        signature: Signature,
        nesting: usize,
    ) -> Option<Rc<Specialisation>> {
        let generation = self.session.path.generation();
        let known = &function.jit.cache::<FunctionCache>().specialisations;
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
            uses_random: false.into(),
            generation,
            retained: Vec::new().into(),
        };
        let new = Rc::new(new);
        known.borrow_mut().push(new.clone());
        let compiled =
            translate::function(self, function, &new, nesting).and_then(|(program, retained)| {
                new.retained.replace(retained);
                self.jit.generate(&program).map(|code| {
                    new.entry.set(code.entry);
                    new.retained.borrow_mut().push(Rc::new(code));
                })
            });
        new.stage.set(if compiled.is_some() { Stage::Compiled } else { Stage::Unsupported });
        compiled.map(|()| new)
    }

    /// Makes the call in compiled code, and returns whether that worked.
    #[inline(never)]
    pub(in crate::eval) fn call_compiled(
        &mut self,
        function: &Rc<UserFunction>,
        captures: &[Capture],
        args: &[Value],
        outputs: usize,
        out: &mut Values,
    ) -> bool {
        let cache = function.jit.cache::<FunctionCache>();
        let current = cache
            .entered
            .borrow()
            .clone()
            .filter(|entered| entered.generation == self.session.path.generation());
        let compiled = current.or_else(|| {
            function.jit.is_due(self.jit.mode, HOT_CALLS).then_some(())?;
            let captures =
                captures.iter().map(|capture| (capture.slot, Type::of(&capture.value))).collect();
            let signature =
                Signature { captures, arguments: args.iter().map(Type::of).collect(), outputs };
            let compiled = self.specialise(function, signature, 0);
            cache.entered.replace(compiled.clone());
            cache.failures.set(0);
            compiled
        });
        let Some(compiled) = compiled.filter(|_| !self.is_observed()) else { return false };
        let succeeded = self.enter_function(&compiled, captures, args, outputs, out);
        // Failures count for more than successes, because the work of a failed call is done twice.
        cache.failures.set(if succeeded {
            cache.failures.get().saturating_sub(1)
        } else {
            cache.failures.get() + 4
        });
        if cache.failures.get() >= 4 * MAX_FAILURES {
            cache.entered.take();
            function.jit.hotness.set(0);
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
        let depth_left = self.compiled_depth_left();
        if compiled.uses_random.get() {
            self.session.random.mark();
        }
        let mut activation =
            Activation { evaluator: self, interpret: &mut |_, _, _| LEAVE, state_words: 0 };
        // SAFETY: the state is laid out as the signature says, and describes values that are
        // borrowed throughout.
        if unsafe { compiled.entry.get()(&mut activation, state.as_mut_ptr(), depth_left) } == 0 {
            if compiled.uses_random.get() {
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
