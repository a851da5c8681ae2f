//! Random numbers. They are the one side effect that a guard may follow, because a draw can be
//! taken back.

use super::arithmetic::matrix;
use super::{Attempt, Operand, Translator, Unit, Unsupported};
use crate::eval::jit::ir::{Helper, Label};
use crate::eval::jit::runtime;
use crate::eval::jit::types::SHORT;
use crate::value::Class;

impl Translator<'_> {
    /// `rand` or `randn`, of a size that is known to be short.
    pub(super) fn draw(&mut self, function: Helper<1>, sizes: &[Operand]) -> Attempt<Operand> {
        let size = |size: &Operand| match *size {
            Operand::Scalar(Class::Double, len) => self.short_size(len).ok_or(Unsupported),
            _ => Err(Unsupported),
        };
        let (rows, cols) = match sizes {
            [] => (1, 1),
            [order] => (size(order)?, size(order)?),
            [rows, cols] => (size(rows)?, size(cols)?),
            _ => return Err(Unsupported),
        };
        if rows * cols > SHORT {
            return Err(Unsupported);
        }
        self.note_draw()?;
        let numbers = (0..rows * cols).map(|_| self.program.call(function, [self.activation]));
        Ok(matrix(rows, cols, numbers.collect()))
    }

    pub(super) fn note_draw(&mut self) -> Attempt<()> {
        if let Unit::Function(_, specialisation) = self.unit {
            specialisation.draws.set(true);
        }
        self.has_drawn = true;
        if self.may_draw { Ok(()) } else { Err(Unsupported) }
    }

    /// Code that runs twice, or in another order than the tree-walker's, must not draw.
    pub(super) fn drawing_if<T>(&mut self, may_draw: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.may_draw, may_draw);
        let outcome = work(self);
        self.may_draw = before;
        outcome
    }

    /// Has a loop's statement, whose instructions start at `start`, take back its draws if it
    /// fails.
    pub(super) fn allow_for_draws(&mut self, start: usize) {
        if self.has_drawn
            && matches!(self.unit, Unit::Loop(_))
            && self.program.is_used(self.failure)
        {
            let end = self.program.insts.len();
            self.program.call(runtime::MARK_DRAWS, [self.activation]);
            let added = self.program.insts.len() - end;
            self.program.insts[start..].rotate_right(added);
            self.rewinding.insert(self.failure);
        }
    }

    /// Places the label to which a statement's guards jump.
    pub(super) fn place_failure(&mut self, label: Label) {
        self.program.place_cold(label);
        if self.rewinding.contains(&label) {
            self.program.call(runtime::REWIND_DRAWS, [self.activation]);
        }
    }
}
