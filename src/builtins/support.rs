//! What the numerical families share: choosing an element type, options, and work along dimensions.

use crate::limits::{check_interrupt, try_collect, try_with_capacity};
use crate::numeric::linalg::Field;
use crate::ops;
use crate::runtime::prelude::*;
use crate::value::{Diagonal, rearrange};

/// `f64` or `C64`: what floating-point work is done in. Singles are rounded afterwards.
pub trait Number: Field + Element {}

impl Number for f64 {}
impl Number for C64 {}

/// Evaluates `$body`, a `Result<Value>`, with `$field` as the [`Number`] type that holds all the
/// operands. The result is rounded to single where an operand is single.
macro_rules! in_field {
    ([$($operand:expr),+], $field:ident => $body:expr) => {
        $crate::builtins::support::with_field!([$($operand),+], $field => $body)
            .and_then(|result: Value| $crate::builtins::support::rounded_like(result, &[$(&$operand),+]))
    };
}

/// Evaluates `$body` with `$field` as the [`Number`] type that holds all the operands.
macro_rules! with_field {
    ([$($operand:expr),+], $field:ident => $body:expr) => {
        if $($operand.is_complex())||+ {
            type $field = $crate::value::C64;
            $body
        } else {
            type $field = f64;
            $body
        }
    };
}

pub(crate) use {in_field, with_field};

/// Single where any operand is, and else double.
pub fn float_class(operands: &[&Value]) -> Class {
    if operands.iter().any(|operand| operand.class() == Class::Single) {
        Class::Single
    } else {
        Class::Double
    }
}

/// The spacing of numbers at 1, in the class that results from `operand` have.
pub fn epsilon_of(operand: &Value) -> f64 {
    if operand.class() == Class::Single { f32::EPSILON.into() } else { f64::EPSILON }
}

/// Rounds a double result to single where any operand is single.
pub fn rounded_like(result: Value, operands: &[&Value]) -> Result<Value> {
    match (float_class(operands), &result) {
        (Class::Single, Value::Diagonal(diagonal)) => {
            Ok(Diagonal::value(diagonal.rows, diagonal.cols, diagonal.values.cast(Class::Single)?))
        }
        (Class::Single, _) if result.class() == Class::Double => result.cast(Class::Single),
        _ => Ok(result),
    }
}

pub fn all_rounded_like(results: Vec<Value>, operands: &[&Value]) -> Result<Vec<Value>> {
    results.into_iter().map(|result| rounded_like(result, operands)).collect()
}

/// An optional argument, where `[]` also stands for the default.
pub fn given(argument: Option<&Value>) -> Option<&Value> {
    argument.filter(|value| !value.is_empty())
}

/// A row of `len` elements, or else a column.
pub fn line(len: usize, is_row: bool) -> Shape {
    if is_row { Shape::matrix(1, len) } else { Shape::matrix(len, 1) }
}

/// Positions counted from 0, as the subscripts that scripts see.
pub fn subscripts(positions: &[usize], shape: Shape) -> Result<Value> {
    Ok(Array::new(shape, try_collect(positions.iter().map(|&at| (at + 1) as f64))?).into())
}

pub fn whole_numbers(value: &Value, complaint: &str) -> Result<Vec<i64>> {
    let whole = |&x: &f64| if x.fract() == 0.0 { Ok(x as i64) } else { Err(Error::new(complaint)) };
    Ok(value.to_real()?.try_map(whole)?.into_vec())
}

/// Picks `positions`, which lie within it, along one dimension.
pub fn select_along(
    value: &Value,
    dim: usize,
    positions: impl ExactSizeIterator<Item = usize>,
) -> Result<Value> {
    pick(value, dim, &try_collect(positions)?)
}

fn pick(value: &Value, dim: usize, positions: &[usize]) -> Result<Value> {
    let from = value.shape();
    let stride = from.stride(dim);
    let to = from.with_dim(dim, positions.len())?;
    rearrange!(value, |array, _| try_with_capacity(to.numel()).map(|mut elements| {
        for block in array.chunks(from.stride(dim + 1).max(1)) {
            if stride == 1 {
                elements.extend(positions.iter().map(|&at| block[at].to_owned()));
            } else {
                positions
                    .iter()
                    .for_each(|&at| elements.extend_from_slice(&block[at * stride..][..stride]));
            }
        }
        Array::new(to, elements)
    }))
}

/// Stretches scalars to the one shape that the other operands have, if they have one.
pub fn common_shape(operands: &[&Value]) -> Option<Shape> {
    let mut shapes =
        operands.iter().filter(|operand| !operand.is_scalar()).map(|operand| operand.shape());
    let first = shapes.next().unwrap_or(Shape::SCALAR);
    shapes.all(|shape| shape == first).then_some(first)
}

/// The words among a call's trailing arguments, in lower case.
#[derive(Default)]
pub struct Flags(Vec<String>);

impl Flags {
    /// Splits `args` into words, which must be among `known`, and everything else.
    pub fn split<'a>(
        function: &str,
        args: &'a [Value],
        known: &[&str],
    ) -> Result<(Self, Vec<&'a Value>)> {
        let mut flags = Self::default();
        let mut others = Vec::new();
        for arg in args {
            match arg.as_str().map(|word| word.to_lowercase()) {
                Some(word) if known.contains(&word.as_str()) => flags.0.push(word),
                Some(word) => bail!("{function}: unrecognized option '{word}'"),
                None => others.push(arg),
            }
        }
        Ok((flags, others))
    }

    /// For arguments that are all words.
    pub fn parse(function: &str, args: &[Value], known: &[&str]) -> Result<Self> {
        let (flags, others) = Self::split(function, args, known)?;
        if others.is_empty() { Ok(flags) } else { Err(invalid_call()) }
    }

    pub fn remove(&mut self, word: &str) {
        self.0.retain(|flag| flag != word);
    }

    pub fn has(&self, word: &str) -> bool {
        self.0.iter().any(|flag| flag == word)
    }
}

/// Trailing `name, value` pairs, whose names are matched without regard to case.
pub struct Properties<'a>(&'a [[Value; 2]]);

impl<'a> Properties<'a> {
    pub fn parse(function: &str, args: &'a [Value], known: &[&str]) -> Result<Self> {
        let (pairs, []) = args.as_chunks() else {
            bail!("{function}: options must come in name/value pairs")
        };
        for [name, _] in pairs {
            let Some(name) = name.as_str() else {
                bail!("{function}: the name of an option must be a string")
            };
            if !known.iter().any(|known| known.eq_ignore_ascii_case(&name)) {
                bail!("{function}: unknown option '{name}'");
            }
        }
        Ok(Self(pairs))
    }

    /// The value, even if it is `[]`.
    pub fn exact(&self, name: &str) -> Option<&'a Value> {
        let is_named = |pair: &&[Value; 2]| {
            pair[0].as_str().is_some_and(|given| given.eq_ignore_ascii_case(name))
        };
        self.0.iter().rfind(is_named).map(|pair| &pair[1])
    }

    pub fn get(&self, name: &str) -> Option<&'a Value> {
        given(self.exact(name))
    }

    pub fn number(&self, name: &str, default: f64) -> Result<f64> {
        self.get(name).map_or(Ok(default), Value::to_f64)
    }

    pub fn flag(&self, name: &str) -> Result<bool> {
        self.get(name).map_or(Ok(false), Value::is_true)
    }
}

/// The operand of a reduction, arranged so that the work runs along one dimension.
pub struct Lanes {
    pub value: Value,
    pub dim: usize,
    /// The result's shape, where several dimensions were folded into the first.
    folded: Option<Shape>,
}

impl Lanes {
    /// `dims` is nothing, a dimension or a vector of them, and `all` stands for every one.
    pub fn new(function: &str, x: &Value, dims: Option<&Value>, all: bool) -> Result<Self> {
        let shape = x.shape();
        if all {
            return Ok(Self {
                value: ops::reshape(x, line(x.numel(), false))?,
                dim: 0,
                folded: None,
            });
        }
        let Some(dims) = given(dims) else {
            return Ok(Self { value: x.clone(), dim: shape.default_dim(), folded: None });
        };
        let valid = |&dim: &f64| match dim {
            1.0.. if dim.fract() == 0.0 => Ok(dim as usize - 1),
            _ => Err(err!("{function}: invalid dimension DIM = {dim}")),
        };
        let dims = dims.to_real()?.try_map(valid)?;
        if let [dim] = dims[..] {
            return Ok(Self { value: x.clone(), dim, folded: None });
        }
        let (mut order, kept): (Vec<usize>, Vec<usize>) =
            (0..shape.len()).partition(|dim| dims.contains(dim));
        let len = order.iter().map(|&dim| shape[dim]).product();
        let folded: Vec<usize> =
            (0..shape.len()).map(|dim| if kept.contains(&dim) { shape[dim] } else { 1 }).collect();
        order.extend(kept);
        let folded = Shape::new(&folded);
        let value = ops::reshape(&ops::permute(x, &order)?, Shape::matrix(len, folded.numel()))?;
        Ok(Self { value, dim: 0, folded: Some(folded) })
    }

    /// Reads `dim`, `"all"` and the `known` words from a call's trailing arguments.
    pub fn parse(
        function: &str,
        x: &Value,
        args: &[Value],
        known: &[&str],
    ) -> Result<(Self, Flags)> {
        let (flags, others) = Flags::split(function, args, known)?;
        if others.len() > usize::from(!flags.has("all")) {
            return Err(invalid_call());
        }
        Ok((Self::new(function, x, others.first().copied(), flags.has("all"))?, flags))
    }

    /// Takes `[]` for a column, so that it has one sum.
    pub fn with_empty_as_column(mut self) -> Result<Self> {
        if self.value.shape() == Shape::EMPTY {
            self.value = ops::reshape(&self.value, Shape::matrix(0, 1))?;
        }
        Ok(self)
    }

    pub fn lane_len(&self) -> usize {
        self.value.shape().dim(self.dim)
    }

    /// Gives a result with one element for each lane its final shape.
    pub fn restore(&self, result: Value) -> Result<Value> {
        match &self.folded {
            Some(shape) if shape.numel() == result.numel() => ops::reshape(&result, shape.clone()),
            _ => Ok(result),
        }
    }
}

/// Applies a function that is defined for real numbers only.
pub fn map_real(name: &str, x: &Value, f: &dyn Fn(f64) -> f64) -> Result<Value> {
    match x {
        Value::Num(x) => Ok(f(*x).into()),
        _ if x.is_complex() => bail!("{name}: not defined for {}", x.type_name()),
        _ => rounded_like(x.to_real()?.map(|&x| f(x))?.into(), &[x]),
    }
}

/// Applies `real` to real numbers, and `complex` to the rest and wherever `real` has no answer.
pub fn map_numbers(
    x: &Value,
    real: &dyn Fn(f64) -> Option<f64>,
    complex: &dyn Fn(C64) -> C64,
) -> Result<Value> {
    let at =
        |z: C64| (z.im == 0.0).then(|| real(z.re)).flatten().map_or_else(|| complex(z), C64::from);
    if let Value::Num(x) = x {
        return Ok(at((*x).into()).into());
    }
    let reals = (!x.is_complex())
        .then(|| x.to_real()?.try_map(|&x| real(x).ok_or_else(|| Error::new("complex"))));
    let result = match reals {
        Some(Ok(reals)) => reals.into(),
        _ => x.to_complex()?.map(|&z| at(z))?.into(),
    };
    rounded_like(result, &[x])
}

/// Applies `f` to the elements of real arrays, stretched against each other. Gives a value for each
/// of its results.
pub fn zip_reals<const N: usize, const M: usize>(
    name: &str,
    operands: [&Value; N],
    f: &dyn Fn([f64; N]) -> Result<[f64; M]>,
) -> Result<[Value; M]> {
    let mut shape = Shape::SCALAR;
    for operand in operands {
        if operand.is_complex() {
            bail!("{name}: all inputs must be real");
        }
        shape = ops::broadcast::result_shape(name, &shape, &operand.shape())?;
    }
    let mut points = Array::filled(shape, [0.0; N])?;
    for (k, operand) in operands.into_iter().enumerate() {
        points = ops::broadcast::zip(name, &points, &*operand.to_real()?, |mut point, x| {
            point[k] = x;
            point
        })?;
    }
    let results = points.try_map(|&point| check_interrupt().and_then(|()| f(point)))?;
    let mut outputs = std::array::from_fn(|_| Value::empty());
    for (k, output) in outputs.iter_mut().enumerate() {
        *output = rounded_like(results.map(|result| result[k])?.into(), &operands)?;
    }
    Ok(outputs)
}

/// As [`zip_reals`], for one result.
pub fn combine_reals<const N: usize>(
    name: &str,
    operands: [&Value; N],
    f: &dyn Fn([f64; N]) -> Result<f64>,
) -> Result<Value> {
    zip_reals(name, operands, &|point| Ok([f(point)?])).map(|[result]| result)
}
