//! What a builtin's declaration can say about it, so that no other code needs to know its name.

use crate::numeric::sums;
use crate::ops::binary_kernel::BinaryKernel;
use crate::ops::unary_kernel::UnaryKernel;
use crate::value::{Class, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trait {
    /// The tree-walker or the JIT has code of its own for some calling forms.
    Inline(Intrinsic),
    /// Its name is that of a kernel in `ops`, which is then its intrinsic.
    Kernel,
    /// Its name is that of the class that it converts to.
    Conversion,
    /// It has no side effect, not even a warning, and gives a scalar for such arguments. Compiled
    /// code may call it, and call it again after a guard fails. Its overloads in classes that are
    /// written in Rust must be pure too.
    Pure(Returns, Given),
    /// It gives the same for a logical argument as for its doubles.
    CountsLogicals,
    /// Each element of its result depends only on the same element of its one or two arguments.
    Elementwise,
    /// Its first result is sparse where its first argument is.
    KeepsSparse,
    /// It reaches the variables of a function further up the call stack.
    SeesCallers,
}

/// The class of a pure builtin's result. Compiled code checks it at each call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Returns {
    Logical,
    Double,
    /// That of arithmetic on the arguments.
    Promoted,
}

/// The arguments for which a pure builtin gives a scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Given {
    Anything,
    Scalars,
    ScalarFirst,
    /// This many arguments.
    Count(usize),
    /// This many vectors.
    Vectors(usize),
}

/// A builtin that can be applied without a call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Intrinsic {
    Constant(f64),
    Logical(bool),
    Unary(UnaryKernel),
    Binary(BinaryKernel),
    Convert(Class),
    Measure(Measure),
    Classify(Classify),
    Integer(IntegerFunction),
    /// An array filled with this number.
    Filled(f64),
    Sum,
    Norm,
    Any,
    All,
    Real,
    Imag,
    Conj,
    Angle,
    Complex,
    ImaginaryUnit,
    Rand,
    Randn,
    Randi,
    Deal,
    Feval,
    Nargin,
    Nargout,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Numel,
    Length,
    IsEmpty,
    Rows,
    Columns,
    Size,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Classify {
    Nan,
    Infinite,
    Finite,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntegerFunction {
    BitAnd,
    BitOr,
    BitXor,
    BitShift,
    Gcd,
}

impl Intrinsic {
    /// Whether the tree-walker can do without a call for some single arguments.
    #[inline]
    pub fn has_fast_path(self) -> bool {
        matches!(
            self,
            Self::Sum
                | Self::Convert(Class::Double)
                | Self::Measure(Measure::Numel | Measure::Length)
        )
    }

    /// The result, where it is a double and these arguments need no call.
    #[inline]
    pub fn apply(self, args: &[Value]) -> Option<f64> {
        match (self, args) {
            (Self::Binary(kernel), [Value::Num(x), Value::Num(y)]) => Some(kernel.real(*x, *y)),
            (Self::Sum | Self::Convert(Class::Double), [Value::Num(x)]) => Some(*x),
            (Self::Sum, [Value::Double(array)]) if array.shape().is_vector() => {
                Some(sums::total(array))
            }
            (Self::Unary(UnaryKernel::Abs), [Value::Complex(z)]) if z.len() == 1 => {
                Some(z[0].norm())
            }
            (Self::Convert(Class::Double), [Value::Char(text, _)]) if text.len() == 1 => {
                Some(text[0].into())
            }
            (_, [Value::Object(_)]) => None,
            (Self::Measure(Measure::Numel), [array]) => Some(array.numel() as f64),
            (Self::Measure(Measure::Length), [array]) => Some(array.shape().length() as f64),
            _ => None,
        }
    }
}

impl Trait {
    /// The intrinsic that this trait gives to the builtin called `name`.
    pub fn intrinsic(self, name: &str) -> Option<Intrinsic> {
        match self {
            Self::Inline(intrinsic) => Some(intrinsic),
            Self::Kernel => UnaryKernel::from_name(name)
                .map(Intrinsic::Unary)
                .or_else(|| BinaryKernel::from_name(name).map(Intrinsic::Binary)),
            Self::Conversion => Class::from_name(name).map(Intrinsic::Convert),
            _ => None,
        }
    }
}

/// The names that a `#[traits(...)]` attribute may use.
pub mod vocabulary {
    pub use super::Trait::*;
    pub use super::{Classify, Given, IntegerFunction, Intrinsic, Measure, Returns};
}
