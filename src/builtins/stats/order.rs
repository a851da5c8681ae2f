//! Order statistics: quantiles, ranks, histogram bins and runs.

use super::samples::{Samples, real_data};
use crate::builtins::arrays::keys::{Keys, sorted_positions};
use crate::builtins::support::{given, line};
use crate::numeric::statistics::{self, MIDPOINT_METHOD};
use crate::ops::{self, reduce::map_lanes};
use crate::runtime::prelude::*;

/// The rules for ranking ties. A script may also select one by its index here.
const TIE_RULES: [&str; 5] = ["fractional", "competition", "modified", "ordinal", "dense"];

/// The rank of each element in its lane. `rule` is one of [`TIE_RULES`].
pub fn ranks_along(x: &Value, dim: usize, rule: &str) -> Result<Array<f64>> {
    let ranking = Keys::of(x)?;
    let keys = Array::new(x.shape(), ranking.keys.clone());
    map_lanes(&keys, dim, x.shape().dim(dim), |lane, ranks| {
        let order = sorted_positions(lane)?;
        let mut below = 0;
        for (group, ties) in
            order.chunk_by(|&a, &b| lane[a] == lane[b] && !ranking.is_missing(lane[a])).enumerate()
        {
            for (place, &at) in ties.iter().enumerate() {
                ranks[at] = match rule {
                    "competition" => (below + 1) as f64,
                    "modified" => (below + ties.len()) as f64,
                    "ordinal" => (below + place + 1) as f64,
                    "dense" => (group + 1) as f64,
                    _ => below as f64 + (ties.len() + 1) as f64 / 2.0,
                };
            }
            below += ties.len();
        }
        Ok(())
    })
}

/// Fractional ranks along `dim`, where NaN has no rank.
pub fn ranks_without_nan(x: &Value, dim: usize) -> Result<Array<f64>> {
    let keep_nan = |rank: f64, z: C64| if z.is_nan() { f64::NAN } else { rank };
    ops::broadcast::zip("ranks", &ranks_along(x, dim, "fractional")?, &*x.to_complex()?, keep_nan)
}

/// The bin of `x`, counted from 1, or 0 where it lies in none.
fn bin_of(x: f64, edges: &[f64]) -> usize {
    if edges.last().is_some_and(|&last| x <= last) {
        edges.partition_point(|&edge| edge <= x)
    } else {
        0
    }
}

builtins!(
    /// `q = quantile (x, p)`, `q = prctile (x, percent)`, `q = quantile (x, p, dim)`,
    /// `q = prctile (x, percent, dim)`, `q = quantile (x, p, dim, method)`
    ///
    /// The values below which the shares `p` of the data lie, by default the five quartiles. NaN is
    /// skipped. `method` is one of Hyndman and Fan's nine: 5 is the default, and 7 is that of R and
    /// NumPy. A whole number `p` above 1 asks for that many evenly spaced quantiles.
    ///
    /// >> disp (quantile (1:10, [0.25 0.75]))
    ///    3   8
    #[names("quantile", "prctile")]
    fn quantile(
        cx: &mut Context,
        x: Numeric,
        p: Option<Real>,
        dim: Option<&Value>,
        method: Option<usize>,
    ) -> Result<Value> {
        let name = cx.name;
        let whole = if cx.name == "prctile" { 100.0 } else { 1.0 };
        if x.is_empty() {
            bail!("quantile: X must be a non-empty numeric vector or matrix");
        }
        let shares = match p.filter(|p| !p.is_empty()) {
            Some(p) if !p.shape().is_vector() => bail!("{name}: P must be a numeric vector"),
            Some(count)
                if name == "quantile"
                    && count.len() == 1
                    && count[0] > 1.0
                    && count[0].fract() == 0.0 =>
            {
                Array::from_fn(1, count[0] as usize, |_, k| (k + 1) as f64 / (count[0] + 1.0))?
            }
            Some(p) => p.map(|p| p / whole)?,
            None => Array::row(vec![0.0, 0.25, 0.5, 0.75, 1.0]),
        };
        let method @ 1..=9 = method.unwrap_or(MIDPOINT_METHOD) else {
            bail!("{name}: METHOD must be from 1 to 9")
        };
        let samples = Samples::parse(name, &x, dim.cloned().as_slice(), &["all"])?.without_nan();
        let quantiles = samples.several(shares.len(), &|sample, out| {
            statistics::sort(sample);
            out.iter_mut()
                .zip(shares.iter())
                .for_each(|(q, &p)| *q = statistics::quantile(sample, p, method));
        })?;
        let is_one_sample =
            x.shape().is_vector() && samples.lanes.dim < 2 && quantiles.numel() == shares.len();
        if is_one_sample { ops::reshape(&quantiles, shares.shape().clone()) } else { Ok(quantiles) }
    }

    /// `r = iqr (x)`, `r = iqr (x, dim)`, `r = iqr (x, "all")`
    ///
    /// The third quartile less the first, along `dim`. NaN is skipped.
    ///
    /// >> disp (iqr (1:10))
    /// 5
    fn iqr(x: Numeric, options: &[Value]) -> Result<Value> {
        let samples = Samples::parse("iqr", &x, options, &["all"])?.without_nan();
        samples.each(&|sample| statistics::interquartile_range(sample))
    }

    /// `r = ranks (x)`, `r = ranks (x, dim)`, `r = ranks (x, dim, ties)`
    ///
    /// The place of each element in sorted order. Equal elements share the mean of their places,
    /// unless `ties` is `"competition"`, `"modified"`, `"ordinal"` or `"dense"`.
    ///
    /// >> disp (ranks ([30 10 20]))
    ///    3   1   2
    fn ranks(x: Numeric, dim: Option<&Value>, ties: Option<&Value>) -> Result<Value> {
        let dim = Samples::parse("ranks", &x, dim.cloned().as_slice(), &[])?.lanes.dim;
        let rule = match given(ties) {
            None => Some(TIE_RULES[0]),
            Some(name) if name.is_char() => Some(choose_word("ranks", "RTYPE", name, &TIE_RULES)?),
            Some(number) => TIE_RULES.get(number.to_f64()? as usize).copied(),
        };
        Ok(ranks_along(&x, dim, rule.ok_or_else(|| err!("ranks: invalid RTYPE"))?)?.into())
    }

    /// `r = tiedrank (x)`
    ///
    /// The ranks within a vector or each column. Equal elements share the mean of their places, and
    /// NaN stays NaN.
    ///
    /// >> disp (tiedrank ([30 NaN 10]))
    ///      2   NaN     1
    fn tiedrank(x: Numeric) -> Result<Value> {
        Ok(ranks_without_nan(&x, x.shape().default_dim())?.into())
    }

    /// `n = histc (x, edges)`, `n = histc (x, edges, dim)`, `[n, bin] = histc (...)`
    ///
    /// How many elements lie from each edge up to the next; the last count is of those equal to the
    /// last edge. `bin` tells where each element was counted, or is 0.
    ///
    /// >> disp (histc ([1 2 2 5], 1:3))
    ///    1   2   0
    fn histc(cx: &mut Context, x: Numeric, edges: Real, dim: Option<Dim>) -> Result<Vec<Value>> {
        let x = real_data("histc", &x)?;
        let mut edges = edges.to_vec();
        if !edges.is_sorted() {
            cx.warn("", "histc: edge values not sorted on input")?;
            statistics::sort(&mut edges);
        }
        let dim = Dim::or_default(dim, x.shape());
        let counts = map_lanes(&x, dim, edges.len(), |lane, counts: &mut [f64]| {
            lane.iter()
                .filter_map(|&x| bin_of(x, &edges).checked_sub(1))
                .for_each(|bin| counts[bin] += 1.0);
            Ok(())
        })?;
        let bins = (cx.nargout > 1).then(|| x.map(|&x| bin_of(x, &edges) as f64)).transpose()?;
        Ok([counts].into_iter().chain(bins).map(Value::from).collect())
    }

    /// `counts = run_count (x, n)`, `counts = run_count (x, n, dim)`
    ///
    /// How many rising runs there are of each length below `n`, and then of `n` or more.
    ///
    /// >> disp (run_count ([1 2 0 5 6 7], 3))
    ///    0   1   1
    fn run_count(x: Numeric, n: usize, dim: Option<&Value>) -> Result<Value> {
        if n == 0 {
            bail!("run_count: N must be a positive integer");
        }
        Samples::parse("run_count", &x, dim.cloned().as_slice(), &[])?.several(
            n,
            &|sample, counts| {
                sample.chunk_by(|a, b| a <= b).for_each(|run| counts[run.len().min(n) - 1] += 1.0);
            },
        )
    }

    /// `[count, value] = runlength (x)`
    ///
    /// The length and the value of each run of equal elements in a vector.
    ///
    /// >> disp (runlength ([7 7 0 4 4 4]))
    ///    2   1   3
    fn runlength(x: Numeric) -> Result<(Value, Value)> {
        if !x.shape().is_vector() {
            bail!("runlength: X must be a numeric vector");
        }
        let keys = Keys::of(&x)?;
        let runs = keys.keys.chunk_by(|&a, &b| a == b && !keys.is_missing(a)).map(<[u64]>::len);
        let starts: Vec<usize> =
            runs.clone().scan(0, |at, len| Some(std::mem::replace(at, *at + len))).collect();
        let values = ops::gather(&x.dense()?, &starts, line(starts.len(), true))?;
        Ok((Array::row(runs.map(|len| len as f64).collect()).into(), values))
    }
);
