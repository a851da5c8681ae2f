//! The random matrices of the gallery.

use std::f64::consts::TAU;

use crate::limits::try_collect;
use crate::numeric::linalg::multiply;
use crate::numeric::random::Generator;
use crate::runtime::parse_shape;
use crate::runtime::prelude::*;

pub const NAMES: &[&str] =
    &["cycol", "integerdata", "normaldata", "rando", "randsvd", "toeppd", "uniformdata"];

fn number(name: &str, value: Option<&Value>, default: f64) -> Result<f64> {
    value.map_or(Ok(default), |value| typed("gallery", &format!("a parameter of {name}"), value))
}

fn size_of(first: &Value) -> Result<[usize; 2]> {
    match parse_shape("gallery", std::slice::from_ref(first))?[..] {
        [rows, cols] => Ok([rows, cols]),
        _ => bail!("gallery: N must be a scalar or a vector of two elements"),
    }
}

/// The same numbers for the same size and seed, whatever the state of `rand`.
fn seeded(name: &str, first: &Value, rest: &[Value]) -> Result<Value> {
    let mut args = [std::slice::from_ref(first), rest].concat();
    let class = args.pop_if(|last| last.is_char());
    let seed: usize = typed("gallery", "J", &args.pop().ok_or_else(invalid_call)?)?;
    let (range, size) =
        args.split_at_checked(usize::from(name == "integerdata")).ok_or_else(invalid_call)?;
    let (low, high) =
        match range.first().map(Value::to_real).transpose()?.as_ref().map(|ends| &ends[..]) {
            None => (0.0, 0.0),
            Some(&[high]) if high >= 1.0 => (1.0, high),
            Some(&[low, high]) if low <= high => (low, high),
            _ => {
                bail!("gallery: IMAX must be a positive integer or a range for integerdata matrix")
            }
        };
    let mut generator = Generator::with_key(&[seed as u32]);
    let numbers = Value::from(Array::generate(parse_shape("gallery", size)?, |_| match name {
        "normaldata" => generator.normal(),
        "uniformdata" => generator.uniform(),
        _ => low + (generator.uniform() * (high - low + 1.0)).floor(),
    })?);
    let classes = [
        ("double", Class::Double),
        ("single", Class::Single),
        ("int8", Class::Int8),
        ("int16", Class::Int16),
        ("int32", Class::Int32),
        ("uint8", Class::Uint8),
        ("uint16", Class::Uint16),
        ("uint32", Class::Uint32),
    ];
    let known = &classes[..if name == "integerdata" { classes.len() } else { 2 }];
    numbers.cast(class.map_or(Ok(Class::Double), |word| choose("gallery", "CLASS", &word, known))?)
}

fn normal(cx: &mut Context, rows: usize, cols: usize) -> Result<Array<f64>> {
    let generator = cx.session().random.of("randn");
    Array::from_fn(rows, cols, |_, _| generator.normal())
}

/// Orthonormal columns from the uniform distribution.
fn orthonormal(cx: &mut Context, rows: usize, cols: usize) -> Result<Array<f64>> {
    let args = [normal(cx, rows, cols)?.into(), 0.0.into()];
    let factors = cx.call_builtin("qr", &args, 2)?;
    let q = factors[0].to_real()?;
    let r = factors[1].to_real()?;
    Array::from_fn(rows, cols, |i, j| q.at(i, j) * r.at(j, j).signum())
}

/// A matrix with condition number `kappa`, whose singular values are spread as `mode` says.
fn with_singular_values(
    cx: &mut Context,
    size: [usize; 2],
    kappa: f64,
    mode: f64,
) -> Result<Value> {
    let count = size[0].min(size[1]);
    let least = kappa.abs().recip();
    let generator = cx.session().random.of("rand");
    let value = |k: usize| match (mode.abs(), k as f64 / (count as f64 - 1.0)) {
        _ if k == 0 => 1.0,
        (1.0, _) | (_, 1.0) => least,
        (2.0, _) => 1.0,
        (3.0, share) => least.powf(share),
        (4.0, share) => 1.0 - share * (1.0 - least),
        _ => least.powf(generator.uniform()),
    };
    let values = try_collect((0..count).map(value))?;
    let left = orthonormal(cx, size[0], count)?;
    // A negative `kappa` asks for a symmetric positive definite matrix.
    let right = if kappa < 0.0 { left.try_clone()? } else { orthonormal(cx, size[1], count)? };
    let scaled = Array::from_fn(count, size[1], |i, j| values[i] * right.at(j, i))?;
    let product = multiply(left.matrix(), scaled.matrix())?;
    Ok(if kappa < 0.0 { (&product + product.transpose()) / 2.0 } else { product }.into())
}

/// A positive semidefinite Toeplitz matrix: a weighted sum of matrices of cosines.
fn cosine_toeplitz(cx: &mut Context, n: usize, rest: &[Value]) -> Result<Value> {
    let count = number("toeppd", rest.first(), n as f64)? as usize;
    let mut list = |k: usize| match rest.get(k).map(Value::to_real).transpose()? {
        Some(given) if given.len() == count => Ok(given.to_vec()),
        Some(_) => bail!("gallery: W and THETA must be vectors of length M for toeppd matrix"),
        None => try_collect((0..count).map(|_| cx.session().random.of("rand").uniform())),
    };
    let weights = list(1)?;
    let angles = list(2)?;
    let band =
        |k: usize| weights.iter().zip(&angles).map(move |(w, x)| w * (TAU * x * k as f64).cos());
    let bands: Vec<f64> = try_collect((0..n).map(|k| band(k).sum()))?;
    Array::from_fn(n, n, |i, j| bands[i.abs_diff(j)]).map(Value::from)
}

pub fn matrix(cx: &mut Context, name: &str, first: &Value, rest: &[Value]) -> Result<Value> {
    if name.ends_with("data") {
        return seeded(name, first, rest);
    }
    let [rows, cols] = size_of(first)?;
    let invalid = || err!("gallery: invalid arguments for {name} matrix");
    match (name, rest.len()) {
        ("cycol", 0 | 1) => {
            let period = number(name, rest.first(), (cols as f64 / 4.0).round())?.max(1.0) as usize;
            let columns = normal(cx, rows, period.min(cols))?;
            Array::from_fn(rows, cols, |i, j| *columns.at(i, j % period)).map(Value::from)
        }
        ("rando", 0 | 1) => {
            let choices: &[f64] = match number(name, rest.first(), 1.0)? {
                1.0 => &[0.0, 1.0],
                2.0 => &[-1.0, 1.0],
                3.0 => &[-1.0, 0.0, 1.0],
                _ => return Err(invalid()),
            };
            let generator = cx.session().random.of("rand");
            let draw = |_, _| choices[(generator.uniform() * choices.len() as f64) as usize];
            Array::from_fn(rows, cols, draw).map(Value::from)
        }
        ("randsvd", 0..=2) => {
            let kappa = number(name, rest.first(), f64::EPSILON.sqrt().recip())?;
            let mode = number(name, rest.get(1), 3.0)?;
            let is_known = mode.fract() == 0.0 && (1.0..=5.0).contains(&mode.abs());
            if !is_known || kappa.abs() < 1.0 || (kappa < 0.0 && rows != cols) {
                return Err(invalid());
            }
            with_singular_values(cx, [rows, cols], kappa, mode)
        }
        ("toeppd", 0..=3) if rows == cols => cosine_toeplitz(cx, rows, rest),
        _ => Err(invalid()),
    }
}
