//! Tracks the open brackets during lexing, and limits the depth of expressions.

use super::diagnose::SyntaxError;
use crate::error::Span;

/// The most brackets, or blocks, that may be open at once.
pub const MAX_NESTING: usize = 1000;
/// The most operators between the root of an expression and a leaf. The limit protects the
/// recursive passes over the tree.
const MAX_DEPTH: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BracketKind {
    /// No bracket is open.
    Statement,
    Group,
    /// `for (k = values)`
    LoopHeader,
    Index,
    /// `[...]`, or a `{...}` that makes a cell.
    Matrix,
    /// `@(...)`
    Parameters,
}

struct Level {
    enclosure: BracketKind,
    opener: Span,
    in_index: bool,
    /// Whether the current element is an anonymous function, in whose body white space does not
    /// separate elements.
    in_lambda: bool,
    /// The number of operators in the current element. `inner_depth` is the depth of its deepest
    /// bracket.
    operators: usize,
    inner_depth: usize,
    /// The depth of the deepest element so far.
    depth: usize,
}

impl Level {
    fn new(enclosure: BracketKind, opener: Span, in_index: bool) -> Self {
        Self {
            enclosure,
            opener,
            in_index,
            in_lambda: false,
            operators: 0,
            inner_depth: 0,
            depth: 0,
        }
    }
}

pub struct Brackets {
    outer: Vec<Level>,
    current: Level,
}

impl Brackets {
    pub fn new() -> Self {
        Self {
            outer: Vec::new(),
            current: Level::new(BracketKind::Statement, Span::default(), false),
        }
    }

    pub fn enclosure(&self) -> BracketKind {
        self.current.enclosure
    }

    /// The innermost open bracket.
    pub fn opener(&self) -> Option<Span> {
        (!self.outer.is_empty()).then_some(self.current.opener)
    }

    pub fn in_index(&self) -> bool {
        self.current.in_index
    }

    pub fn in_lambda(&self) -> bool {
        self.current.in_lambda
    }

    pub fn open(&mut self, enclosure: BracketKind, span: Span) -> Result<(), SyntaxError> {
        if self.outer.len() == MAX_NESTING {
            return Err(SyntaxError::new(
                format!("brackets are nested more than {MAX_NESTING} deep"),
                span,
            ));
        }
        let level = Level::new(enclosure, span, self.in_index() || enclosure == BracketKind::Index);
        self.outer.push(std::mem::replace(&mut self.current, level));
        Ok(())
    }

    /// Closes the innermost bracket, and returns its kind.
    pub fn close(&mut self, span: Span) -> Result<BracketKind, SyntaxError> {
        let Some(outer) = self.outer.pop() else {
            return Err(SyntaxError::at(span).with_hint("this bracket closes nothing"));
        };
        let closed = std::mem::replace(&mut self.current, outer);
        self.current.in_lambda |= closed.enclosure == BracketKind::Parameters;
        self.current.inner_depth = self.current.inner_depth.max(closed.depth + 1);
        self.check_depth(span)?;
        Ok(closed.enclosure)
    }

    pub fn next_element(&mut self) {
        self.current.in_lambda = false;
        self.current.operators = 0;
        self.current.inner_depth = 0;
    }

    pub fn count_operator(&mut self, span: Span) -> Result<(), SyntaxError> {
        self.current.operators += 1;
        self.check_depth(span)
    }

    fn check_depth(&mut self, span: Span) -> Result<(), SyntaxError> {
        let depth = self.current.operators + self.current.inner_depth;
        if depth > MAX_DEPTH {
            let message =
                format!("expression is too long: it chains more than {MAX_DEPTH} operators");
            return Err(
                SyntaxError::new(message, span).with_hint("split it into several statements")
            );
        }
        self.current.depth = self.current.depth.max(depth);
        Ok(())
    }
}
