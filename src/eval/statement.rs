//! Statements, other than loops.

use super::Evaluator;
use super::frame::{Link, Wanted};
use super::operator::is_object;
use super::tree::{Declaration, Expr, ExprKind, Slot, Stmt, StmtKind};
use crate::display;
use crate::error::{ErrorKind, Result, Span, bail};
use crate::ops;
use crate::runtime::error_value;
use crate::value::{Value, Values, has_abandoned_objects};

/// How a statement ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Next,
    Break,
    Continue,
    Return,
}

impl Flow {
    /// How a loop ends after a trip that ended so, or `None` if it goes on.
    #[inline]
    pub fn after_trip(self) -> Option<Self> {
        match self {
            Self::Next | Self::Continue => None,
            Self::Break => Some(Self::Next),
            Self::Return => Some(Self::Return),
        }
    }
}

impl Evaluator {
    pub(super) fn block(&mut self, block: &[Stmt]) -> Result<Flow> {
        for statement in block {
            let flow = match &statement.kind {
                StmtKind::Store(slot, expr) if !expr.may_be_list() => match self.number(expr) {
                    Some(x) if let Some(Value::Num(old)) = &mut self.frame.slots[*slot] => {
                        *old = x;
                        continue;
                    }
                    x => self.store_after(*slot, x),
                },
                StmtKind::If { branches, otherwise } => self.branch(branches, otherwise),
                _ => self.statement(statement),
            };
            if has_abandoned_objects() {
                self.destroy_abandoned(statement.span);
            }
            match flow {
                Ok(Flow::Next) => {}
                Ok(jump) => return Ok(jump),
                Err(error) => return Err(self.locate(error, statement.span)),
            }
        }
        Ok(Flow::Next)
    }

    #[inline(never)]
    fn store_after(&mut self, slot: Slot, x: Option<f64>) -> Result<Flow> {
        match x {
            Some(x) if self.frame.links.is_empty() => self.frame.slots[slot] = Some(Value::Num(x)),
            _ => self.term(x)?.into_value().map(|value| self.frame.set(slot, value))?,
        }
        Ok(Flow::Next)
    }

    #[inline]
    pub(super) fn branch(
        &mut self,
        branches: &[(Expr, Box<[Stmt]>)],
        otherwise: &[Stmt],
    ) -> Result<Flow> {
        for (condition, body) in branches {
            if self.condition(condition)? {
                return self.block(body);
            }
        }
        self.block(otherwise)
    }

    #[inline(never)]
    fn statement(&mut self, statement: &Stmt) -> Result<Flow> {
        let span = statement.span;
        match &statement.kind {
            StmtKind::Store(slot, expr) => {
                self.right_side(expr).map(|value| self.frame.set(*slot, value))?
            }
            StmtKind::Assign { assignment, print } => {
                self.assign(assignment, span)?;
                if *print {
                    self.show_variable(&assignment.target.name, assignment.target.slot, span)?;
                }
            }
            StmtKind::MultiAssign { assignment, print } => {
                drop(self.multi_assign(assignment, *print)?)
            }
            StmtKind::Append { slot, dim, parts } => self.append(*slot, *dim, parts, span)?,
            StmtKind::Expr { expr, print, ans } => {
                self.frame.text_returned = false;
                self.expression_statement(expr, *print, *ans)?;
                if self.frame.text_returned {
                    return Ok(Flow::Return);
                }
            }
            StmtKind::If { branches, otherwise } => return self.branch(branches, otherwise),
            StmtKind::While(node) => return self.while_loop(node),
            StmtKind::For(node) => return self.for_loop(node, span),
            StmtKind::ForFields { value, key, values, body } => {
                return self.for_fields(value, key, values, body);
            }
            StmtKind::Switch { subject, cases, otherwise } => {
                return self.switch(subject, cases, otherwise);
            }
            StmtKind::Try { body, caught, handler } => {
                return self.try_catch(body, *caught, handler);
            }
            StmtKind::UnwindProtect { body, cleanup } => return self.unwind_protect(body, cleanup),
            StmtKind::Global(declarations) => {
                for declaration in declarations {
                    let link = self.globals.entry(declaration.name.clone()).or_default().clone();
                    self.declare(declaration, link)?;
                }
            }
            StmtKind::Persistent(declarations) => {
                let Some(function) = self.frame.function.clone() else {
                    bail!("persistent: only valid in a function")
                };
                for declaration in declarations {
                    let link = function
                        .persistents
                        .borrow_mut()
                        .entry(declaration.name.clone())
                        .or_default()
                        .clone();
                    self.declare(declaration, link)?;
                }
            }
            StmtKind::Define(definition) => self.define(definition),
            StmtKind::Break => return Ok(Flow::Break),
            StmtKind::Continue => return Ok(Flow::Continue),
            StmtKind::Return => return Ok(Flow::Return),
        }
        Ok(Flow::Next)
    }

    fn expression_statement(&mut self, expr: &Expr, print: bool, ans: Slot) -> Result<()> {
        if let ExprKind::Name(slot, symbol) = &expr.kind
            && self.frame.is_defined(*slot)
        {
            return if print { self.show_variable(&symbol.name, *slot, expr.span) } else { Ok(()) };
        }
        let mut values = Values::new();
        self.values(expr, Wanted::default(), &mut values)?;
        for value in values {
            self.frame.set(ans, value);
            if print {
                self.show_variable("ans", ans, expr.span)?;
            }
        }
        Ok(())
    }

    pub(super) fn show_variable(&mut self, name: &str, slot: Slot, span: Span) -> Result<()> {
        let Some(value) = self.frame.get(slot) else { return Ok(()) };
        if is_object(&value) && self.show_by_method(name, &value, span)? {
            return Ok(());
        }
        let value = self.with_properties_read(&value)?;
        let session = &mut self.session;
        session.out.write_with(|out| display::named(out, name, &value, &session.format))
    }

    /// Links a global or persistent variable, and gives it its first value if it has none.
    fn declare(&mut self, declaration: &Declaration, link: Link) -> Result<()> {
        self.frame.attach(declaration.slot, link.clone());
        if link.borrow().is_none() {
            let initial = declaration.initial.as_ref().map(|expr| self.value(expr)).transpose()?;
            link.replace(Some(initial.unwrap_or_default()));
        }
        Ok(())
    }

    fn switch(
        &mut self,
        subject: &Expr,
        cases: &[(Expr, Box<[Stmt]>)],
        otherwise: &[Stmt],
    ) -> Result<Flow> {
        let subject = self.value(subject)?;
        for (label, body) in cases {
            let label = self.value(label)?;
            for candidate in label.as_cell().map_or(std::slice::from_ref(&label), |cell| cell) {
                if (subject.is_empty() && candidate.is_empty())
                    || ops::is_equal(&subject, candidate, false)?
                {
                    return self.block(body);
                }
            }
        }
        self.block(otherwise)
    }

    fn try_catch(&mut self, body: &[Stmt], caught: Option<Slot>, handler: &[Stmt]) -> Result<Flow> {
        match self.block(body) {
            Err(error) if error.is_catchable() => {
                if let Some(slot) = caught {
                    self.frame.set(slot, error_value(&error));
                }
                self.session.last_error = Some(error);
                self.block(handler)
            }
            outcome => outcome,
        }
    }

    fn unwind_protect(&mut self, body: &[Stmt], cleanup: &[Stmt]) -> Result<Flow> {
        let outcome = self.block(body);
        match &outcome {
            Err(error) if matches!(error.kind, ErrorKind::Exit(_)) => return outcome,
            Err(error) if error.is_catchable() => self.session.last_error = Some(error.clone()),
            _ => {}
        }
        match self.block(cleanup)? {
            Flow::Next => outcome,
            jump => outcome.and(Ok(jump)),
        }
    }
}
