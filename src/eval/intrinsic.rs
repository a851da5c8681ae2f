//! The builtins that hot code applies to scalars without making a call.

use crate::ops::elementary::Mapper;
use crate::ops::scalar;
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Intrinsic {
    Constant(f64),
    Truth(bool),
    Map(Mapper),
    Mod,
    Rem,
    Min,
    Max,
    Atan2,
    Hypot,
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
            "mod" => Self::Mod,
            "rem" => Self::Rem,
            "min" => Self::Min,
            "max" => Self::Max,
            "atan2" => Self::Atan2,
            "hypot" => Self::Hypot,
            _ => Self::Map(Mapper::from_name(name)?),
        })
    }

    #[inline]
    pub fn arity(self) -> usize {
        match self {
            Self::Constant(_) | Self::Truth(_) => 0,
            Self::Map(_) | Self::Numel | Self::Length => 1,
            Self::Mod | Self::Rem | Self::Min | Self::Max | Self::Atan2 | Self::Hypot => 2,
        }
    }

    /// The function, if it is one of two doubles.
    #[inline]
    pub fn of_two(self) -> Option<fn(f64, f64) -> f64> {
        Some(match self {
            Self::Mod => scalar::modulo,
            Self::Rem => scalar::remainder,
            Self::Min => scalar::min,
            Self::Max => scalar::max,
            Self::Atan2 => f64::atan2,
            Self::Hypot => f64::hypot,
            _ => return None,
        })
    }

    /// The result where it is a double and these arguments need no more than this.
    #[inline]
    pub fn apply(self, args: &[Value]) -> Option<f64> {
        match (self, args) {
            (_, [Value::Num(x), Value::Num(y)]) => self.of_two().map(|f| f(*x, *y)),
            (_, [Value::Object(_) | Value::Objects(_) | Value::Map(_)]) => None,
            (Self::Numel, [array]) => Some(array.numel() as f64),
            (Self::Length, [array]) => Some(array.shape().length() as f64),
            _ => None,
        }
    }
}
