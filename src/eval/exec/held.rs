//! How an expression hands back its result: a double in a register, or else a claim ticket.

use crate::error::Result;
use crate::ops::fused::Term;
use crate::value::Value;

/// The result of an expression. It fits in two registers, which a `Result<Value>` does not.
pub type Number = Result<f64, Held>;

/// Proof that a result that is not a double, or an error, waits in the [`Holder`]. Only the holder
/// makes one, and only this ticket takes the result out, once.
#[must_use]
pub struct Held(());

pub struct Holder(Result<Term>);

impl Default for Holder {
    #[inline]
    fn default() -> Self {
        Self(Ok(Term::Value(Value::Bool(false))))
    }
}

impl Holder {
    #[inline(always)]
    pub fn put(&mut self, outcome: Result<Term>) -> Number {
        self.0 = outcome;
        Err(Held(()))
    }

    #[inline]
    pub fn take(&mut self, _: Held) -> Result<Term> {
        std::mem::take(self).0
    }

    /// The result if it is a logical scalar, and else the ticket again.
    #[inline]
    pub fn take_logical(&self, held: Held) -> Result<bool, Held> {
        if let Ok(Term::Value(Value::Bool(flag))) = self.0 { Ok(flag) } else { Err(held) }
    }

    /// The result in either form.
    #[inline]
    pub fn term(&mut self, number: Number) -> Result<Term> {
        number.map_or_else(|held| self.take(held), |x| Ok(Term::Value(Value::Num(x))))
    }
}
