//! A loop as machine code: its variables' way into and out of the state, and what it learns from
//! failing.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::heat::{ENTRY_WORK, Heat};
use super::resume::{Point, Position};
use super::runtime::{Activation, Entry, GO_ON, HOLDS, LEAVE};
use super::types::{EMPTY, Type, UNAVAILABLE, address_of};
use super::{JitMode, translate};
use crate::error::Result;
use crate::eval::Evaluator;
use crate::eval::statement::Flow;
use crate::eval::tree::{For, Slot, Stmt, While};
use crate::value::{Class, Range, Value};

/// The failures at one place after which the loop is compiled again with what they showed.
const MAX_FAILURES: u32 = 4;

/// What compiled code returns, unless it is the number of the exit that it took.
pub const FINISHED: i64 = -1;
pub const RETURNED: i64 = -2;
/// A statement that the tree-walker ran has left the position to go on from.
pub const LEFT: i64 = -3;

/// The first words of the state describe the trips that are left to a `for`.
pub mod header {
    /// The counter, and then its step and its last value. Nested loops keep the same three words.
    pub const COUNTER: usize = 0;
    pub const STEP: usize = 1;
    pub const LAST: usize = 2;
    /// The address of a row's elements, or the start of a fractional range.
    pub const SOURCE: usize = 3;
    pub const FRACTIONAL_STEP: usize = 4;
    pub const FRACTIONAL_LAST: usize = 5;
    pub const WORDS: usize = 6;
}

/// The largest magnitude of a counter. Sums of a few such numbers are exact as doubles.
pub const COUNTER_LIMIT: f64 = (1u64 << 40) as f64;

#[derive(Clone, Copy)]
pub enum Root<'a> {
    While(&'a While),
    For(&'a For, Trips<'a>),
}

#[derive(Clone, Copy)]
pub enum Trips<'a> {
    Range(&'a Range),
    Row(&'a [f64]),
}

/// How a compiled `for` gets its values. Only whole numbers are counted directly; the others count
/// positions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counting {
    Whole,
    Fractional,
    Row,
}

impl Trips<'_> {
    pub fn count(self) -> usize {
        match self {
            Self::Range(range) => range.len(),
            Self::Row(row) => row.len(),
        }
    }

    #[inline]
    pub fn at(self, position: usize) -> f64 {
        match self {
            Self::Range(range) => range.at(position),
            Self::Row(row) => row[position],
        }
    }

    pub fn counting(self) -> Counting {
        let is_counter =
            |x: f64| x.abs() < COUNTER_LIMIT && (x as i64 as f64).to_bits() == x.to_bits();
        match self {
            Self::Range(range)
                if [range.start(), range.step(), range.at(range.len() - 1)]
                    .into_iter()
                    .all(is_counter) =>
            {
                Counting::Whole
            }
            Self::Range(_) => Counting::Fractional,
            Self::Row(_) => Counting::Row,
        }
    }

    fn header(self, position: usize) -> [u64; header::WORDS] {
        let last = self.count() - 1;
        let whole = |x: f64| x as i64 as u64;
        match self {
            Self::Range(range) if self.counting() == Counting::Whole => {
                [whole(range.at(position)), whole(range.step()), whole(range.at(last)), 0, 0, 0]
            }
            Self::Range(range) => [
                position as u64,
                1,
                last as u64,
                range.start().to_bits(),
                range.step().to_bits(),
                range.at(last).to_bits(),
            ],
            Self::Row(row) => [position as u64, 1, last as u64, address_of(row.as_ptr()), 0, 0],
        }
    }
}

impl<'a> Root<'a> {
    pub fn body(self) -> &'a [Stmt] {
        match self {
            Self::While(node) => &node.body,
            Self::For(node, _) => &node.body,
        }
    }

    fn counting(self) -> Option<Counting> {
        if let Self::For(_, trips) = self { Some(trips.counting()) } else { None }
    }
}

#[derive(Default)]
pub struct LoopCache {
    pub heat: Heat,
    /// How often the tree-walker has started it.
    pub(super) runs: Cell<u64>,
    compiled: RefCell<Option<Rc<CompiledLoop>>>,
    lessons: RefCell<Lessons>,
}

/// What earlier compilations of a loop got wrong.
#[derive(Default)]
pub struct Lessons {
    /// Statements and conditions whose guards fail, which are to go on without leaving the code.
    pub failing: FxHashSet<Position>,
    /// Variables that cannot be counted on to hold their type, and are guarded at each read.
    pub unsure: FxHashSet<Slot>,
    /// Scalars that take several classes, and so stay in the frame.
    pub boxed: FxHashSet<Slot>,
    /// Scalars that may be complex.
    pub complex: FxHashSet<Slot>,
}

pub struct Variable {
    pub slot: Slot,
    pub of_type: Type,
    /// Its first word in the state.
    pub offset: usize,
    pub is_written: bool,
    /// Whether the code relies on its type without a guard.
    pub is_required: bool,
}

/// A statement or a condition that the tree-walker runs from inside the code.
pub struct Site {
    pub position: Position,
    /// The words of the scalars that the code goes on to read without a guard.
    pub definite: Vec<usize>,
    /// The words of the variables of the loops around it, which it must leave alone.
    pub counters: Vec<usize>,
}

/// All that the code of a loop refers to.
#[derive(Default)]
pub struct Layout {
    pub variables: Vec<Variable>,
    /// Names that were compiled as functions, and so must not be variables.
    pub function_slots: Vec<Slot>,
    pub sites: Vec<Site>,
    pub exits: Vec<Position>,
    /// Where each nested `for` keeps its counter, by the position of its statement.
    pub counters: FxHashMap<Position, usize>,
    pub state_words: usize,
    pub retained: Vec<Rc<dyn Any>>,
}

struct CompiledLoop {
    entry: Entry,
    layout: Layout,
    counting: Option<Counting>,
    generation: u64,
    /// For each exit, and last for the variables' types.
    failures: Box<[Cell<u32>]>,
}

/// Why the variables no longer fit the code. It may be one variable's doing.
struct Misfit(Option<Slot>);

impl CompiledLoop {
    /// Reads the variables from the frame.
    fn load(&self, evaluator: &mut Evaluator, state: &mut [u64]) -> Result<(), Misfit> {
        let frame = &mut *evaluator.frame;
        let mut misfit = None;
        for Variable { slot, of_type, offset, is_written, is_required } in &self.layout.variables {
            let words = &mut state[*offset..];
            let (fits, is_object) = frame
                .with_mut(*slot, |value| {
                    let fits = if *is_written {
                        of_type.unbox_for_writing(value, words)
                    } else {
                        of_type.unbox(value, words)
                    };
                    (fits, matches!(value, Value::Object(_)))
                })
                .unwrap_or_default();
            if !fits {
                of_type.mark_unavailable(words);
                // Overwriting an object may have to run its destructor.
                misfit = misfit.or((*is_required || (is_object && *is_written)).then_some(*slot));
            }
        }
        let has_other_functions = self.generation != evaluator.session.path.generation()
            || evaluator.session.profile.is_on
            || self.layout.function_slots.iter().any(|&slot| frame.is_defined(slot));
        if misfit.is_some() || has_other_functions { Err(Misfit(misfit)) } else { Ok(()) }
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

    /// Counts a failure, and returns whether there have been too many of its kind.
    fn fails_again(&self, exit: Option<usize>) -> bool {
        let count = &self.failures[exit.unwrap_or(self.layout.exits.len())];
        count.set(count.get() + 1);
        count.get() >= MAX_FAILURES
    }
}

/// One run of a loop's code.
pub struct LoopRun<'a> {
    compiled: &'a CompiledLoop,
    root: Root<'a>,
    /// Where the tree-walker is to go on, with how the last statement ended, once the code has
    /// left.
    pending: Option<(Position, Result<Flow>)>,
    misfit: Option<Misfit>,
}

impl LoopRun<'_> {
    pub fn state_words(&self) -> usize {
        self.compiled.layout.state_words
    }

    pub fn walk(&mut self, evaluator: &mut Evaluator, state: &mut [u64], site: usize) -> i64 {
        let site = &self.compiled.layout.sites[site];
        self.compiled.save(evaluator, state);
        let outcome = evaluator.guarded(|evaluator| evaluator.run_at(self.root, &site.position));
        if let Ok((Flow::Next, holds)) = outcome {
            match self.reload(evaluator, state, site) {
                Ok(()) => return if holds { HOLDS } else { GO_ON },
                Err(misfit) => self.misfit = Some(misfit),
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
    ) -> Result<(), Misfit> {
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
        match moved.or_else(|| site.definite.iter().find(|&&word| state[word] == UNAVAILABLE)) {
            None => Ok(()),
            Some(&word) => {
                let mut scalars =
                    self.compiled.layout.variables.iter().filter(|variable| {
                        matches!(variable.of_type, Type::Scalar(_) | Type::Complex)
                    });
                Err(Misfit(
                    scalars.find(|variable| variable.offset == word).map(|variable| variable.slot),
                ))
            }
        }
    }
}

impl Evaluator {
    /// Runs the loop in compiled code from the start of the trip at `position`, if it can.
    ///
    /// It gives how the last trip that it began ended, with `position` moved to that trip.
    #[inline(never)]
    pub(in crate::eval) fn run_native(
        &mut self,
        cache: &LoopCache,
        root: Root,
        position: &mut usize,
    ) -> Option<Result<Flow>> {
        let compiled = self.compiled_loop(cache, root, *position)?;
        let mut state: smallvec::SmallVec<[u64; 64]> =
            smallvec::smallvec![0; compiled.layout.state_words];
        if let Root::For(_, trips) = root {
            state[..header::WORDS].copy_from_slice(&trips.header(*position));
        }
        let loaded = if compiled.counting == root.counting() {
            compiled.load(self, &mut state)
        } else {
            Err(Misfit(None))
        };
        if let Err(misfit) = loaded {
            cache.learn_from_misfit(&compiled, &misfit);
            return None;
        }
        let first = state[header::COUNTER] as i64;
        let depth_left = self.native_depth_left();
        let run = LoopRun { compiled: &compiled, root, pending: None, misfit: None };
        let mut activation = Activation { evaluator: self, run: Some(run) };
        // SAFETY: the state is laid out as the code expects, and describes variables that change
        // only in `walk`, which describes them again.
        let code = unsafe { (compiled.entry)(&mut activation, state.as_mut_ptr(), depth_left) };
        let LoopRun { pending, misfit, .. } = activation.run?;
        self.native.work += ENTRY_WORK;
        if code != LEFT {
            compiled.save(self, &state);
        }
        if let Root::For(..) = root {
            *position +=
                ((state[header::COUNTER] as i64 - first) / state[header::STEP] as i64) as usize;
        }
        if let Some(misfit) = misfit {
            cache.learn_from_misfit(&compiled, &misfit);
        }
        let (at, outcome) = match (code, pending) {
            (_, Some(pending)) => pending,
            (FINISHED, _) => return Some(Ok(Flow::Break)),
            (RETURNED, _) => return Some(Ok(Flow::Return)),
            (exit, _) => (cache.learn_from_exit(&compiled, exit as usize), Ok(Flow::Next)),
        };
        Some(
            outcome
                .and_then(|flow| self.resume(root, &at, flow, &compiled.layout.counters, &state)),
        )
    }

    fn compiled_loop(
        &mut self,
        cache: &LoopCache,
        root: Root,
        position: usize,
    ) -> Option<Rc<CompiledLoop>> {
        let generation = self.session.path.generation();
        cache.compiled.borrow_mut().take_if(|compiled| compiled.generation != generation);
        if let Some(compiled) = &*cache.compiled.borrow() {
            return Some(compiled.clone());
        }
        let mode = self.native.mode;
        let warm_up = cache.heat.work.get();
        let threshold = self.native.loop_threshold(cache, root, position);
        if self.session.profile.is_on || !cache.heat.is_due(mode, threshold) {
            return None;
        }
        let translated = translate::looping(self, root, &mut cache.lessons.borrow_mut());
        let translated =
            translated.filter(|translated| translated.pays || mode == JitMode::Always)?;
        let entry = self.native.generate(&translated.program)?;
        let layout = translated.layout;
        // The loops around it will not see that work again.
        self.native.work = self.native.work.saturating_sub(warm_up);
        let failures = vec![Cell::new(0); layout.exits.len() + 1].into();
        let compiled = Rc::new(CompiledLoop {
            entry,
            layout,
            counting: root.counting(),
            generation,
            failures,
        });
        cache.compiled.replace(Some(compiled.clone()));
        Some(compiled)
    }
}

impl LoopCache {
    fn learn_from_misfit(&self, compiled: &CompiledLoop, misfit: &Misfit) {
        if compiled.fails_again(None) {
            self.lessons.borrow_mut().unsure.extend(misfit.0);
            self.compiled.take();
        }
    }

    /// Returns where the exit leads.
    fn learn_from_exit(&self, compiled: &CompiledLoop, exit: usize) -> Position {
        let position = &compiled.layout.exits[exit];
        if position.point != Point::TripEnd && compiled.fails_again(Some(exit)) {
            self.lessons.borrow_mut().failing.insert(position.clone());
            self.compiled.take();
        }
        position.clone()
    }
}
