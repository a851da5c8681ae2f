//! What the translator is given for a loop or a function, and what it records for running the code.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::deopt::Position;
use super::runtime::Entry;
use super::types::Type;
use crate::eval::tree::Slot;

/// What compiled code returns, unless it is the number of the exit that it took.
pub const FINISHED: i64 = -1;
pub const RETURNED: i64 = -2;
/// A statement that the tree-walker ran has left the position to go on from.
pub const LEFT: i64 = -3;

/// What earlier compilations of a loop got wrong.
#[derive(Default)]
pub struct TypeFeedback {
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
    pub generation: u64,
    /// The machine code, and what it points at.
    pub retained: RefCell<Vec<Rc<dyn Any>>>,
}
