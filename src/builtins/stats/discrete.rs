//! Distributions over a list of values, and sampling from one.

use super::random::{stream, with_stream};
use super::samples::real_data;
use crate::builtins::support::{epsilon_of, line, rounded_like};
use crate::limits::try_collect;
use crate::numeric::random::Generator;
use crate::ops;
use crate::runtime::parse_shape;
use crate::runtime::prelude::*;

/// The cumulative sums of `weights`, which must be non-negative and have a positive, finite total.
fn cumulative_weights(
    name: &str,
    weights: impl ExactSizeIterator<Item = f64> + Clone,
) -> Result<Vec<f64>> {
    let mut total = 0.0;
    let totals = try_collect(weights.clone().map(|weight| {
        total += weight;
        total
    }))?;
    if weights.into_iter().any(|weight| weight < 0.0) || !total.is_normal() {
        bail!("{name}: P must be a nonzero, non-negative vector");
    }
    Ok(totals)
}

/// Inverts the cumulative distribution: finds the first position at which `totals` reach the
/// fraction `share` of the grand total.
fn position_of(share: f64, totals: &[f64]) -> usize {
    let last = totals.len() - 1;
    totals[..last].partition_point(|total| total / totals[last] < share)
}

fn weights_of(name: &str, values: &Value, weights: Option<&Value>) -> Result<Real> {
    match weights {
        _ if !values.shape().is_vector() || values.is_empty() => {
            bail!("{name}: the values must be a vector")
        }
        Some(weights) if weights.numel() == values.numel() => real_data(name, weights),
        Some(_) => bail!("{name}: P must be a vector with length (V) elements"),
        None => Array::filled(values.shape(), 1.0).map(Rc::new),
    }
}

fn evaluate(name: &str, x: &Value, values: &Value, weights: Option<&Value>) -> Result<Value> {
    let numbers = real_data(name, values)?;
    let probabilities = weights_of(name, values, weights)?;
    let mut pairs = try_collect(numbers.iter().copied().zip(probabilities.iter().copied()))?;
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let totals = cumulative_weights(name, pairs.iter().map(|pair| pair.1))?;
    let total = totals[totals.len() - 1];
    let tolerance = epsilon_of(x).max(epsilon_of(values));
    let up_to = |x: f64| pairs.partition_point(|pair| pair.0 <= x);
    let weight_of_first = |count: usize| count.checked_sub(1).map_or(0.0, |last| totals[last]);
    let results = real_data(name, &rounded_like(x.clone(), &[values])?)?.map(|&x| {
        match name.rsplit('_').next() {
            _ if x.is_nan() => f64::NAN,
            Some("pdf") => {
                (weight_of_first(up_to(x)) - weight_of_first(up_to(x.next_down()))) / total
            }
            Some("cdf") => weight_of_first(up_to(x)) / total,
            _ if (0.0..=1.0).contains(&x) => pairs[position_of(x - tolerance, &totals)].0,
            _ => f64::NAN,
        }
    })?;
    rounded_like(results.into(), &[x, values, weights.unwrap_or(x)])
}

/// Positions drawn with replacement, in proportion to `weights`.
fn weighted_positions(cx: &mut Context, weights: &[f64], shape: Shape) -> Result<Array<usize>> {
    let totals = cumulative_weights(cx.name, weights.iter().copied())?;
    let generator = stream(cx, "rand");
    Array::generate(shape, |_| position_of(generator.uniform(), &totals))
}

fn draw(
    cx: &mut Context,
    values: &Value,
    weights: Option<&Value>,
    sizes: &[Value],
) -> Result<Value> {
    let shape = if sizes.is_empty() { values.shape() } else { parse_shape(cx.name, sizes)? };
    let positions = weighted_positions(cx, &weights_of(cx.name, values, weights)?, shape.clone())?;
    ops::gather(&values.dense()?, &positions, shape)
}

builtins!(
    /// `d = discrete_pdf (x, v, p)`, `c = discrete_cdf (x, v, p)`, `q = discrete_inv (x, v, p)`
    ///
    /// The probability, cumulative probability or quantile at `x`, where the values `v` have the
    /// weights `p`.
    ///
    /// >> disp (discrete_cdf (2, [1 2 3], [1 2 1]))
    /// 0.7500
    #[names("discrete_pdf", "discrete_cdf", "discrete_inv")]
    fn discrete_pdf(
        cx: &mut Context,
        x: Numeric,
        values: Numeric,
        weights: Numeric,
    ) -> Result<Value> {
        evaluate(cx.name, &x, &values, Some(&weights))
    }

    /// `d = empirical_pdf (x, data)`, `c = empirical_cdf (x, data)`, `q = empirical_inv (x, data)`
    ///
    /// The share of `data` that equals `x`, the share that is at most `x`, or the quantile `x` of
    /// it.
    ///
    /// >> disp (empirical_pdf (2, [1 2 2 5]))
    /// 0.5000
    #[names("empirical_pdf", "empirical_cdf", "empirical_inv")]
    fn empirical_pdf(cx: &mut Context, x: Numeric, data: Numeric) -> Result<Value> {
        evaluate(cx.name, &x, &data, None)
    }

    /// `x = discrete_rnd (v, p)`, `x = discrete_rnd (v, p, m, n, ...)`
    ///
    /// Random picks from the values `v`, in proportion to the weights `p`.
    ///
    /// >> disp (discrete_rnd ([4 7], [0 1], 1, 3))
    ///    7   7   7
    fn discrete_rnd(
        cx: &mut Context,
        values: Numeric,
        weights: Numeric,
        sizes: &[Value],
    ) -> Result<Value> {
        draw(cx, &values, Some(&weights), sizes)
    }

    /// `x = empirical_rnd (data)`, `x = empirical_rnd (data, m, n, ...)`
    ///
    /// Random picks from `data`, with replacement.
    ///
    /// >> disp (size (empirical_rnd ([4 7 9], 2, 5)))
    ///    2   5
    fn empirical_rnd(cx: &mut Context, data: Numeric, sizes: &[Value]) -> Result<Value> {
        draw(cx, &data, None, sizes)
    }

    /// `y = randsample (n, k)`, `y = randsample (v, k)`, `y = randsample (..., replace)`,
    /// `y = randsample (..., true, w)`
    ///
    /// `k` random picks from `1:n` or from the vector `v`: all different, unless `replace` is true.
    /// `w` holds weights.
    ///
    /// >> disp (sort (randsample ([5 6 7], 3)))
    ///    5   6   7
    fn randsample(
        cx: &mut Context,
        from: &Value,
        k: usize,
        replace: Option<bool>,
        weights: Option<Real>,
    ) -> Result<Value> {
        let n = if from.is_scalar() { from.to_f64()? as usize } else { from.numel() };
        let shape = line(k, !from.shape().is_column());
        let positions = match (replace.unwrap_or(false), weights) {
            (true, Some(weights)) if weights.len() == n => {
                weighted_positions(cx, &weights, shape.clone())?.into_vec()
            }
            (_, Some(_)) => bail!("randsample: weights need replacement, and one for each value"),
            (true, None) if n > 0 => {
                let generator = stream(cx, "rand");
                try_collect((0..k).map(|_| generator.below(n)))?
            }
            _ if k <= n => stream(cx, "rand").distinct(n, k)?,
            _ => bail!("randsample: K must not exceed the number of values"),
        };
        match from.is_scalar() {
            true => crate::builtins::support::subscripts(&positions, shape),
            false => ops::gather(&from.dense()?, &positions, shape),
        }
    }

    /// `k = unidrnd (most)`, `k = unidrnd (most, m, n, ...)`
    ///
    /// Random whole numbers from 1 up to `most`, which may be an array. It gives NaN where that is
    /// no positive integer.
    ///
    /// >> disp (unidrnd (1, 1, 3))
    ///    1   1   1
    fn unidrnd(cx: &mut Context, most: Real, sizes: &[Value]) -> Result<Value> {
        let shape =
            if sizes.is_empty() { most.shape().clone() } else { parse_shape("unidrnd", sizes)? };
        if most.len() != 1 && *most.shape() != shape {
            bail!("unidrnd: N must be a scalar, or of the size that is asked for");
        }
        let generator = stream(cx, "rand");
        let draw = |k: usize| match most[k % most.len()] {
            most @ 1.0.. if most.fract() == 0.0 => (most * generator.uniform()).floor() + 1.0,
            _ => f64::NAN,
        };
        Ok(Array::generate(shape, draw)?.into())
    }

    /// `k = randint (m, n)`, `k = randint (m, n, count)`, `k = randint (m, n, [least most])`,
    /// `k = randint (m, n, range, seed)`
    ///
    /// A matrix of random bits, or of whole numbers: the first `count` from 0, or those from
    /// `least` to `most`.
    ///
    /// >> disp (randint (1, 3, [7 7]))
    ///    7   7   7
    fn randint(
        cx: &mut Context,
        m: Option<usize>,
        n: Option<usize>,
        range: Option<Real>,
        seed: Option<&Value>,
    ) -> Result<Value> {
        let (a, b) = match *range.as_deref().map_or(&[2.0][..], Array::as_slice) {
            [count] => (0.0, count - count.clamp(-1.0, 1.0)),
            [a, b] => (a, b),
            _ => bail!("randint: RANGE must be a count, or [least most]"),
        };
        if range.is_some_and(|range| range.iter().any(|end| end.fract() != 0.0)) {
            bail!("randint: RANGE must hold integers");
        }
        let shape = Shape::matrix(m.unwrap_or(1), n.or(m).unwrap_or(1));
        let count = (b - a).abs() + 1.0;
        let draw = |generator: &mut Generator| {
            Array::generate(shape, |_| a.min(b) + (count * generator.uniform()).floor())
        };
        with_stream(cx, "rand", seed, draw).map(Value::from)
    }

    /// `x = randsrc (m, n)`, `x = randsrc (m, n, alphabet)`,
    /// `x = randsrc (m, n, [alphabet; chances])`, `x = randsrc (m, n, alphabet, seed)`
    ///
    /// A matrix of random picks from a row of symbols, by default -1 and 1. A second row holds
    /// their probabilities.
    ///
    /// >> disp (randsrc (1, 3, [4 7; 0 1]))
    ///    7   7   7
    fn randsrc(
        cx: &mut Context,
        m: Option<usize>,
        n: Option<usize>,
        alphabet: Option<Numeric>,
        seed: Option<&Value>,
    ) -> Result<Value> {
        let table = alphabet
            .map_or_else(|| Array::row(vec![-1.0, 1.0]).into(), |alphabet| alphabet.0.clone())
            .to_complex()?;
        let probability = |j: usize| {
            table.col(j).get(1).map_or(1.0 / table.cols() as f64, |probability| probability.re)
        };
        if table.is_empty()
            || table.rows() > 2
            || ((0..table.cols()).map(probability).sum::<f64>() - 1.0).abs() > 1e-8
        {
            bail!(
                "randsrc: ALPHABET must be a row of symbols, above an optional row of \
                 probabilities that sum to 1"
            );
        }
        let totals = cumulative_weights("randsrc", (0..table.cols()).map(probability))?;
        let shape = Shape::matrix(m.unwrap_or(1), n.or(m).unwrap_or(1));
        let draw = |generator: &mut Generator| {
            Array::generate(shape, |_| *table.at(0, position_of(generator.uniform(), &totals)))
        };
        with_stream(cx, "rand", seed, draw).map(Value::from)
    }
);
