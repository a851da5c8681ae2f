//! How an expression returns its result: a double in a register, or a ticket for anything else.

use crate::error::Result;
use crate::ops::fused::Term;
use crate::value::Value;

/// The result of an expression. It fits in two registers, which a `Result<Value>` does not.
pub type Number = Result<f64, Held>;

/// A ticket that proves that the [`Holder`] contains an error or a result other than a double. Only
/// the holder creates one, and taking the result consumes it.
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

    /// The held result if it is a logical scalar. Otherwise the ticket is handed back.
    #[inline]
    pub fn take_logical(&self, held: Held) -> Result<bool, Held> {
        if let Ok(Term::Value(Value::Bool(flag))) = self.0 { Ok(flag) } else { Err(held) }
    }

    /// Converts a [`Number`] to a term, taking the held result if there is one.
    #[inline]
    pub fn term(&mut self, number: Number) -> Result<Term> {
        number.map_or_else(|held| self.take(held), |x| Ok(Term::Value(Value::Num(x))))
    }
}
