//! The builtins that hot code applies without making a call.

use crate::numeric::sums;
use crate::ops::elementary::Mapper;
use crate::ops::pairing::Pairing;
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Intrinsic {
    Constant(f64),
    Truth(bool),
    Map(Mapper),
    Pair(Pairing),
    Sum,
    Double,
    Numel,
    Length,
}

impl Intrinsic {
    /// What the builtin `name` does when it is given [`arity`](Self::arity) arguments.
    pub fn of(name: &str) -> Option<Self> {
        Some(match name {
            "pi" => Self::Constant(std::f64::consts::PI),
            "e" => Self::Constant(std::f64::consts::E),
            "eps" => Self::Constant(f64::EPSILON),
            "Inf" | "inf" => Self::Constant(f64::INFINITY),
            "NaN" | "nan" => Self::Constant(f64::NAN),
            "true" | "false" => Self::Truth(name == "true"),
            "numel" => Self::Numel,
            "length" => Self::Length,
            "sum" => Self::Sum,
            "double" => Self::Double,
            _ if let Some(pairing) = Pairing::from_name(name) => Self::Pair(pairing),
            _ => Self::Map(Mapper::from_name(name)?),
        })
    }

    #[inline]
    pub fn arity(self) -> usize {
        match self {
            Self::Constant(_) | Self::Truth(_) => 0,
            Self::Map(_) | Self::Sum | Self::Double | Self::Numel | Self::Length => 1,
            Self::Pair(_) => 2,
        }
    }

    /// The result where it is a double and these arguments need no more than this.
    #[inline]
    pub fn apply(self, args: &[Value]) -> Option<f64> {
        match (self, args) {
            (Self::Pair(pairing), [Value::Num(x), Value::Num(y)]) => Some(pairing.real(*x, *y)),
            (Self::Sum | Self::Double, [Value::Num(x)]) => Some(*x),
            (Self::Sum, [Value::Double(array)]) if array.shape().is_vector() => {
                Some(sums::total(array))
            }
            (Self::Map(Mapper::Abs), [Value::Complex(z)]) if z.len() == 1 => Some(z[0].norm()),
            (Self::Double, [Value::Char(text, _)]) if text.len() == 1 => Some(text[0].into()),
            (_, [Value::Object(_) | Value::Objects(_) | Value::Map(_)]) => None,
            (Self::Numel, [array]) => Some(array.numel() as f64),
            (Self::Length, [array]) => Some(array.shape().length() as f64),
            _ => None,
        }
    }
}
