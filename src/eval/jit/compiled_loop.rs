//! Running a compiled loop: moving its variables in and out, and recording why guards fail.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::codegen::MachineCode;
use super::deopt::{Point, Position};
use super::hotness::ENTRY_WORK;
use super::loops::{Counting, RootLoop, header};
use super::runtime::{Activation, CONDITION_TRUE, CONTINUE, LEAVE};
use super::types::{EMPTY, Type, UNAVAILABLE};
use super::unit::{FINISHED, LEFT, Layout, RETURNED, Site, TypeFeedback, Variable};
use super::{JitMode, translate};
use crate::error::Result;
use crate::eval::Evaluator;
use crate::eval::frame::Flow;
use crate::eval::tree::{JitState, Slot};
use crate::value::Class;

/// The number of guard failures at one place after which the loop is recompiled with type feedback.
const MAX_FAILURES: u32 = 4;

#[derive(Default)]
struct LoopCache {
    compiled: RefCell<Option<Rc<CompiledLoop>>>,
    feedback: RefCell<TypeFeedback>,
}

struct CompiledLoop {
    code: MachineCode,
    layout: Layout,
    counting: Option<Counting>,
    generation: u64,
    /// A failure count for each side exit, followed by one for the type guards on entry.
    failures: Box<[Cell<u32>]>,
}

/// The variables no longer match the compiled code. Holds the offending variable, if there is one.
struct GuardFailure(Option<Slot>);

impl CompiledLoop {
    /// Reads the variables from the frame.
    fn load(&self, evaluator: &mut Evaluator, state: &mut [u64]) -> Result<(), GuardFailure> {
        let is_observed = evaluator.is_observed();
        let frame = &mut *evaluator.frame;
        let mut guard_failure = None;
        for Variable { slot, of_type, offset, is_written, is_required } in &self.layout.variables {
            let words = &mut state[*offset..];
            let (fits, is_object) = frame
                .with_mut(*slot, |value| {
                    let fits = if *is_written {
                        of_type.unbox_for_writing(value, words)
                    } else {
                        of_type.unbox(value, words)
                    };
                    (fits, value.as_object().is_some_and(|object| !object.class.is_builtin()))
                })
                .unwrap_or_default();
            if !fits {
                of_type.mark_unavailable(words);
                // Overwriting an object may have to run its destructor.
                guard_failure =
                    guard_failure.or((*is_required || (is_object && *is_written)).then_some(*slot));
            }
        }
        let has_other_functions = self.generation != evaluator.session.path.generation()
            || is_observed
            || self.layout.function_slots.iter().any(|&slot| frame.is_defined(slot));
        if guard_failure.is_some() || has_other_functions {
            Err(GuardFailure(guard_failure))
        } else {
            Ok(())
        }
    }

    /// Writes the scalars back to the frame. Arrays are changed in place.
    fn save(&self, evaluator: &mut Evaluator, state: &[u64]) {
        for variable in self.layout.variables.iter().filter(|variable| variable.is_written) {
            match (&variable.of_type, state.get(variable.offset)) {
                (Type::Scalar(Class::Double), Some(&bits))
                    if !matches!(bits, UNAVAILABLE | EMPTY) =>
                {
                    evaluator.frame.set_number(variable.slot, f64::from_bits(bits));
                }
                (Type::Scalar(_) | Type::Complex, Some(&bits)) if bits != UNAVAILABLE => evaluator
                    .frame
                    .set(variable.slot, variable.of_type.rebox(&state[variable.offset..])),
                _ => {}
            }
        }
    }

    /// Counts a failure, and returns whether that exit has reached the limit.
    fn fails_again(&self, exit: Option<usize>) -> bool {
        let count = &self.failures[exit.unwrap_or(self.layout.exits.len())];
        count.set(count.get() + 1);
        count.get() >= MAX_FAILURES
    }
}

/// One run of a loop's code.
struct LoopRun<'a> {
    compiled: &'a CompiledLoop,
    root: RootLoop<'a>,
    /// After a fallback has forced an exit: where the tree-walker resumes, and how the last
    /// statement ended.
    pending: Option<(Position, Result<Flow>)>,
    guard_failure: Option<GuardFailure>,
}

impl LoopRun<'_> {
    fn fall_back(&mut self, evaluator: &mut Evaluator, state: &mut [u64], site: usize) -> i64 {
        let site = &self.compiled.layout.sites[site];
        self.compiled.save(evaluator, state);
        let outcome = evaluator.guarded(|evaluator| evaluator.run_at(self.root, &site.position));
        if let Ok((Flow::Next, holds)) = outcome {
            match self.reload(evaluator, state, site) {
                Ok(()) => return if holds { CONDITION_TRUE } else { CONTINUE },
                Err(guard_failure) => self.guard_failure = Some(guard_failure),
            }
        }
        let holds = matches!(outcome, Ok((_, true)));
        self.pending =
            Some((site.position.following(self.root, holds), outcome.map(|(flow, _)| flow)));
        LEAVE
    }

    fn reload(
        &self,
        evaluator: &mut Evaluator,
        state: &mut [u64],
        site: &Site,
    ) -> Result<(), GuardFailure> {
        let digest = |state: &[u64]| {
            site.counters.iter().map(|&word| state[word]).collect::<smallvec::SmallVec<[u64; 4]>>()
        };
        let before = digest(state);
        self.compiled.load(evaluator, state)?;
        let moved = site
            .counters
            .iter()
            .zip(before)
            .find(|&(&word, before)| state[word] != before)
            .map(|(word, _)| word);
        match moved.or_else(|| site.unguarded.iter().find(|&&word| state[word] == UNAVAILABLE)) {
            None => Ok(()),
            Some(&word) => {
                let mut scalars =
                    self.compiled.layout.variables.iter().filter(|variable| {
                        matches!(variable.of_type, Type::Scalar(_) | Type::Complex)
                    });
                Err(GuardFailure(
                    scalars.find(|variable| variable.offset == word).map(|variable| variable.slot),
                ))
            }
        }
    }
}

impl Evaluator {
    /// Runs the loop in compiled code from the start of the iteration at `position`, if it can.
    ///
    /// Returns the flow of the last iteration that was started, and advances `position` to it.
    #[inline(never)]
    pub(in crate::eval) fn run_compiled(
        &mut self,
        jit_state: &JitState,
        root: RootLoop,
        position: &mut usize,
    ) -> Option<Result<Flow>> {
        let compiled = self.compiled_loop(jit_state, root, *position)?;
        let cache = jit_state.cache::<LoopCache>();
        let mut state: smallvec::SmallVec<[u64; 64]> =
            smallvec::smallvec![0; compiled.layout.state_words];
        if let RootLoop::For(_, iterations) = root {
            state[..header::WORDS].copy_from_slice(&iterations.header(*position));
        }
        let loaded = if compiled.counting == root.counting() {
            compiled.load(self, &mut state)
        } else {
            Err(GuardFailure(None))
        };
        if let Err(guard_failure) = loaded {
            cache.record_guard_failure(&compiled, &guard_failure);
            return None;
        }
        let first = state[header::COUNTER] as i64;
        let depth_left = self.compiled_depth_left();
        let mut run = LoopRun { compiled: &compiled, root, pending: None, guard_failure: None };
        let state_words = state.len();
        let interpret = &mut |evaluator: &mut Evaluator, state: &mut [u64], site| {
            run.fall_back(evaluator, state, site)
        };
        let mut activation = Activation { evaluator: self, interpret, state_words };
        // SAFETY: the state is laid out as the code expects, and describes variables that change
        // only in `fall_back`, which reloads it afterwards.
        let code =
            unsafe { (compiled.code.entry)(&mut activation, state.as_mut_ptr(), depth_left) };
        let LoopRun { pending, guard_failure, .. } = run;
        self.jit.work += ENTRY_WORK;
        if code != LEFT {
            compiled.save(self, &state);
        }
        if let RootLoop::For(..) = root {
            *position +=
                ((state[header::COUNTER] as i64 - first) / state[header::STEP] as i64) as usize;
        }
        if let Some(guard_failure) = guard_failure {
            cache.record_guard_failure(&compiled, &guard_failure);
        }
        let (at, outcome) = match (code, pending) {
            (_, Some(pending)) => pending,
            (FINISHED, _) => return Some(Ok(Flow::Break)),
            (RETURNED, _) => return Some(Ok(Flow::Return)),
            (exit, _) => (cache.record_side_exit(&compiled, exit as usize), Ok(Flow::Next)),
        };
        Some(
            outcome
                .and_then(|flow| self.resume(root, &at, flow, &compiled.layout.counters, &state)),
        )
    }

    fn compiled_loop(
        &mut self,
        jit_state: &JitState,
        root: RootLoop,
        position: usize,
    ) -> Option<Rc<CompiledLoop>> {
        let cache = jit_state.cache::<LoopCache>();
        let generation = self.session.path.generation();
        cache.compiled.borrow_mut().take_if(|compiled| compiled.generation != generation);
        if let Some(compiled) = &*cache.compiled.borrow() {
            return Some(compiled.clone());
        }
        let mode = self.jit.mode;
        let warm_up = jit_state.hotness.get();
        let threshold = self.jit.loop_threshold(jit_state, root, position);
        if self.is_observed() || !jit_state.is_due(mode, threshold) {
            return None;
        }
        let translated = translate::looping(self, root, &mut cache.feedback.borrow_mut());
        let translated =
            translated.filter(|translated| translated.is_profitable || mode == JitMode::Always)?;
        let code = self.jit.generate(&translated.program)?;
        let layout = translated.layout;
        // Once this loop is compiled, its work no longer counts towards the hotness of outer loops.
        self.jit.work = self.jit.work.saturating_sub(warm_up);
        let failures = vec![Cell::new(0); layout.exits.len() + 1].into();
        let compiled =
            Rc::new(CompiledLoop { code, layout, counting: root.counting(), generation, failures });
        cache.compiled.replace(Some(compiled.clone()));
        Some(compiled)
    }
}

impl LoopCache {
    fn record_guard_failure(&self, compiled: &CompiledLoop, guard_failure: &GuardFailure) {
        if compiled.fails_again(None) {
            self.feedback.borrow_mut().unstable.extend(guard_failure.0);
            self.compiled.take();
        }
    }

    /// Counts a side exit, and returns the position at which the tree-walker resumes.
    fn record_side_exit(&self, compiled: &CompiledLoop, exit: usize) -> Position {
        let position = &compiled.layout.exits[exit];
        if position.point != Point::IterationEnd && compiled.fails_again(Some(exit)) {
            self.feedback.borrow_mut().failing.insert(position.clone());
            self.compiled.take();
        }
        position.clone()
    }
}
