//! Assignments, and what becomes of a statement or a condition that fails or has no translation.

use super::paths::Link;
use super::variables::Local;
use super::{Attempt, Operand, Translator, Unit, Unsupported};
use crate::eval::jit::deopt::{Point, Position};
use crate::eval::jit::ir::{Label, Reg};
use crate::eval::jit::runtime::{self, HOLDS, LEAVE};
use crate::eval::jit::types::Type;
use crate::eval::jit::unit::{LEFT, RETURNED, Site};
use crate::eval::tree::{Assignment, MultiAssignment, Stmt, StmtKind, Subscript, Target};
use crate::syntax::ast::BinaryOp;

/// Rough nanoseconds: what an instruction and a spared array save, and what leaving the code costs,
/// flat and for each variable.
const INSTRUCTION_GAIN: f64 = 1.0;
const ARRAY_GAIN: f64 = 30.0;
const WALK_COST: f64 = 15.0;
const VARIABLE_COST: f64 = 4.0;
/// How many iterations a nested loop is taken to make.
const TYPICAL_ITERATIONS: f64 = 10.0;

/// Emits the reading of an assignment's target.
type Reading<'a, T> = &'a dyn Fn(&mut T) -> Attempt<Operand>;

/// How the translation of one statement or condition turned out.
pub(super) enum Outcome {
    /// Its guards leave the code, through the label if any jumps there.
    SideExit(Label),
    /// Its guards jump to the label, where the tree-walker is to do it instead.
    Fallback(Label),
    /// Nothing was emitted: the tree-walker is to do it.
    Interpreted,
}

impl Translator<'_> {
    pub(super) fn position(&self, point: Point) -> Position {
        Position { turns: self.turns.clone(), point }
    }

    fn add_gain(&mut self, nanoseconds: f64) {
        self.gain += nanoseconds * TYPICAL_ITERATIONS.powi(self.loops.len() as i32);
    }

    /// Translates what computes under guards and then stores. It is an error only inside a
    /// function.
    pub(super) fn attempt(
        &mut self,
        point: Point,
        work: impl FnOnce(&mut Self) -> Attempt<()>,
    ) -> Attempt<Outcome> {
        let mark = self.program.insts.len();
        let before = self.environment.clone();
        let has_failed = matches!(&self.unit, Unit::Loop(feedback) if feedback.failing.contains(&self.position(point)));
        if let Unit::Loop(_) = self.unit {
            self.failure = self.program.label();
        }
        (self.has_acted, self.has_called, self.may_fall_back, self.spared_arrays) =
            (false, false, has_failed, 0);
        self.has_drawn = false;
        let worked = work(self).is_ok() && !(has_failed && self.has_called);
        self.has_acted = false;
        if worked {
            self.allow_for_draws(mark);
            let instructions = (self.program.insts.len() - mark) as f64;
            self.add_gain(instructions * INSTRUCTION_GAIN + self.spared_arrays as f64 * ARRAY_GAIN);
            let falls_back = self.may_fall_back && matches!(self.unit, Unit::Loop(_));
            return Ok(if falls_back {
                Outcome::Fallback(self.failure)
            } else {
                Outcome::SideExit(self.failure)
            });
        }
        self.program.truncate(mark);
        self.environment = before;
        if let Unit::Loop(_) = self.unit { Ok(Outcome::Interpreted) } else { Err(Unsupported) }
    }

    /// Has the guards that jump to `label` leave a loop's code, for the tree-walker to go on at
    /// `point`.
    pub(super) fn exit(&mut self, label: Label, point: Point) {
        if matches!(self.unit, Unit::Loop(_)) && self.program.is_used(label) {
            self.exits.push((label, self.position(point)));
        }
    }

    /// Emits what a statement's outcome still needs. Control goes on after it.
    pub(super) fn conclude(&mut self, outcome: Outcome, point: Point) {
        let done = self.program.label();
        match outcome {
            Outcome::SideExit(label) => self.exit(label, point),
            Outcome::Fallback(label) if !self.program.is_used(label) => {}
            Outcome::Fallback(label) => {
                self.program.jump(done);
                self.place_failure(label);
                self.walk(point);
                self.program.place(done);
            }
            Outcome::Interpreted => {
                self.charge_walk();
                self.walk(point);
            }
        }
    }

    pub(super) fn charge_walk(&mut self) {
        self.add_gain(-(WALK_COST + VARIABLE_COST * self.writes.any.len() as f64));
    }

    /// Has the tree-walker run what is at `point`, and gives whether that was a condition that
    /// held.
    pub(super) fn walk(&mut self, point: Point) -> Reg {
        let offsets = |nargout: fn(&Local) -> bool| {
            let variables = self.layout.variables.iter();
            variables
                .filter(|variable| self.local(variable.slot).is_some_and(nargout))
                .map(|variable| variable.offset)
                .collect()
        };
        let definite = offsets(|local| matches!(local, Local::Scalar(_) | Local::Complex));
        let counters = offsets(|local| matches!(local, Local::Counter(_)));
        let site = self.program.word(self.layout.sites.len());
        self.layout.sites.push(Site { position: self.position(point), definite, counters });
        let status = self.program.call(runtime::WALK, [self.activation, self.state.base, site]);
        let goes_on = self.program.with(BinaryOp::Ne, status, LEAVE as f64);
        self.program.guard(goes_on, true, self.left);
        self.program.reload();
        self.program.with(BinaryOp::Eq, status, HOLDS as f64)
    }

    /// Emits the exits of a loop, after all its other code.
    pub(super) fn emit_exits(&mut self) {
        for (label, position) in std::mem::take(&mut self.exits) {
            self.place_failure(label);
            self.program.leave(self.layout.exits.len());
            self.layout.exits.push(position);
        }
        self.program.place_cold(self.left);
        self.program.leave(LEFT);
    }

    pub(super) fn block(&mut self, block: &[Stmt]) -> Attempt<()> {
        for (index, statement) in block.iter().enumerate() {
            if self.environment.is_some() {
                self.nested(|translator| translator.statement(statement, index))?;
            }
        }
        Ok(())
    }

    fn statement(&mut self, statement: &Stmt, index: usize) -> Attempt<()> {
        match &statement.kind {
            StmtKind::If { branches, otherwise } => {
                return self.branches(branches, otherwise, index);
            }
            StmtKind::Switch { subject, cases, otherwise } => {
                return self.switch(subject, cases, otherwise, index);
            }
            StmtKind::While(node) => return self.nested_while(node, index),
            StmtKind::For(node) => return self.nested_for(node, index),
            StmtKind::Break | StmtKind::Continue => {
                return self.jump_in_loop(matches!(statement.kind, StmtKind::Break));
            }
            StmtKind::Return if matches!(self.unit, Unit::Function(..)) => {
                return self.leave_function();
            }
            StmtKind::Return => {
                self.program.leave(RETURNED);
                self.environment = None;
                return Ok(());
            }
            _ => {}
        }
        let outcome = self.attempt(Point::Before(index), |translator| match &statement.kind {
            StmtKind::Store(slot, expr) => {
                translator.expr(expr).and_then(|value| translator.assign(*slot, value))
            }
            StmtKind::Append { slot, dim, parts } if let [_, last] = &**parts => {
                translator.append(*slot, *dim, last)
            }
            StmtKind::Assign { assignment, print: false } => translator.assignment(assignment),
            StmtKind::MultiAssign { assignment, print: false } => {
                translator.multi_assignment(assignment)
            }
            _ => Err(Unsupported),
        })?;
        self.conclude(outcome, Point::Before(index));
        Ok(())
    }

    fn assignment(&mut self, assignment: &Assignment) -> Attempt<()> {
        let Assignment { target, op, value, deletes: false } = assignment else {
            return Err(Unsupported);
        };
        // `x op= y` reads the target, and its subscripts are pure, so they may run twice.
        let mut new_value = |translator: &mut Self, old: Reading<Self>| match op {
            None => translator.drawing_if(true, |translator| translator.expr(value)),
            Some(op) => {
                let old = old(translator)?;
                let change = translator.drawing_if(true, |translator| translator.numeric(value))?;
                translator.binary(*op, &old, &change)
            }
        };
        self.drawing_if(false, |translator| translator.store(target, &mut new_value))
    }

    /// Stores what `new_value` gives, which is handed a way to read the target.
    fn store(
        &mut self,
        target: &Target,
        new_value: &mut dyn FnMut(&mut Self, Reading<Self>) -> Attempt<Operand>,
    ) -> Attempt<()> {
        let slot = target.slot;
        let base = self.variable(target.slot)?.ok_or(Unsupported)?;
        match (&base, &*target.subscripts) {
            (&Operand::Stored(Type::Boxed, address), chain)
                if matches!(self.unit, Unit::Loop(_)) =>
            {
                let links: Vec<Link> = chain.iter().map(Link::Written).collect();
                let value = new_value(self, &|translator| {
                    translator.read_part(slot, address, &links, true)
                })?;
                self.write_part(slot, address, &links, &value)?;
                self.mark_written(slot)
            }
            (_, []) => {
                new_value(self, &|_| Ok(base.clone())).and_then(|value| self.assign(slot, value))
            }
            (_, [Subscript::Paren(arguments)]) => {
                let read = |translator: &mut Self| translator.index(&base, arguments);
                self.assign_elements(slot, &base, arguments, &mut |translator| {
                    new_value(translator, &read)
                })
            }
            _ => Err(Unsupported),
        }
    }

    fn multi_assignment(&mut self, assignment: &MultiAssignment) -> Attempt<()> {
        let results = self.results(&assignment.value, assignment.targets.len())?;
        if let [(target, result)] = &assignment
            .targets
            .iter()
            .zip(&results)
            .filter(|(to, _)| to.is_some())
            .collect::<Vec<_>>()[..]
            && let Some(target) = target.as_ref().filter(|target| !target.subscripts.is_empty())
        {
            return self.drawing_if(false, |translator| {
                translator.store(target, &mut |_, _| Ok((*result).clone()))
            });
        }
        // Once one variable has changed, the statement can no longer be run again.
        self.has_acted = matches!(self.unit, Unit::Loop(_));
        for (target, result) in assignment.targets.iter().zip(results) {
            match target {
                Some(target) if target.subscripts.is_empty() => self.assign(target.slot, result)?,
                Some(_) => return Err(Unsupported),
                None => {}
            }
        }
        Ok(())
    }
}
