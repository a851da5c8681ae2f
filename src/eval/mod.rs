//! The tree-walking evaluator, which defines the language.
//!
//! [`lower`] turns syntax into a [`tree`] in which each name is a slot of a [`frame`]. A name whose
//! slot is empty is a function, which [`lookup`] finds.

mod argument_rules;
mod assign;
mod call;
mod chain;
mod class;
mod code;
mod condition;
mod expression;
mod frame;
mod guard;
mod hints;
mod host;
mod intrinsic;
mod literal;
mod lookup;
mod loops;
mod lower;
mod native;
mod object;
mod object_arrays;
mod operator;
mod program;
mod prologue;
mod quick;
mod shown;
mod statement;
mod tree;

use std::path::PathBuf;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::code::{Callee, Code, UserFunction};
use self::frame::{Frame, Link};
use self::lookup::LoadedFile;
use crate::error::{Error, Result, Span};
use crate::ops::fused::Term;
use crate::runtime::{Registry, Session};
use crate::value::{Name, Value};

pub use self::native::JitMode;
use self::native::NativeTier;
pub use self::program::read_source;

/// Boxed, so that a call moves a pointer and not a frame.
type OwnedFrame = Box<Frame>;

pub struct Evaluator {
    pub session: Session,
    pub native: NativeTier,
    registry: Registry,
    frame: OwnedFrame,
    callers: Vec<OwnedFrame>,
    spare_frames: Vec<OwnedFrame>,
    /// Calls, scripts and `eval`s that are under way.
    depth: usize,
    /// The result of the last [`number`](Self::number) that was not a double.
    held: Result<Term>,
    globals: FxHashMap<Name, Link>,
    /// Functions that a script or the prompt has defined.
    defined: FxHashMap<Name, Rc<UserFunction>>,
    /// What names were found to mean, under the path's `found_generation`.
    found: FxHashMap<Name, Callee>,
    found_generation: u64,
    files: FxHashMap<PathBuf, LoadedFile>,
    /// The last function that left an output unset, and that output, for the hint.
    unset_output: Option<(Name, Name)>,
}

impl Evaluator {
    pub fn new(registry: Registry, mut session: Session) -> Self {
        // A call site that has looked nothing up yet is of generation 0.
        session.path.invalidate();
        Self {
            session,
            native: NativeTier::default(),
            registry,
            frame: Box::new(Frame::new(Rc::new(Code::top_level()))),
            callers: Vec::new(),
            spare_frames: Vec::new(),
            depth: 0,
            held: Ok(Term::Value(Value::Bool(false))),
            globals: FxHashMap::default(),
            defined: FxHashMap::default(),
            found: FxHashMap::default(),
            found_generation: 0,
            files: FxHashMap::default(),
            unset_output: None,
        }
    }

    /// Points an error that points nowhere yet at `span` of the running code, and notes the calls
    /// that led there.
    #[cold]
    fn locate(&mut self, mut error: Error, span: Span) -> Error {
        if error.stack.is_empty() {
            self.frame.position = span;
            error.stack = self.stack();
        }
        error.at(&self.frame.code.source, span)
    }
}
