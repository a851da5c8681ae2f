//! Centring and scaling data.

use super::centre::lane_means;
use super::samples::{Samples, call_builtin, leading_number, zero_or_one};
use crate::builtins::support::select_along;
use crate::numeric::statistics::{self, greatest, least};
use crate::ops;
use crate::runtime::prelude::*;
use crate::syntax::ast::BinaryOp;

const METHODS: [&str; 6] = ["zscore", "norm", "scale", "range", "center", "medianiqr"];

fn as_float(x: &Value) -> Result<Value> {
    x.cast(x.class().float())?.dense()
}

fn rescaled(x: &Value, centre: &Value, scale: Value) -> Result<Value> {
    ops::binary(BinaryOp::Div, ops::binary(BinaryOp::Sub, as_float(x)?, centre.clone())?, scale)
}

/// A centre or a scale for each sample: numbers that were given, or the statistic that `option`
/// names.
fn named_measure(samples: &Samples, option: &Value, allowed: &[&str]) -> Result<Value> {
    if option.is_numeric() {
        return Ok(option.clone());
    }
    measure(samples, choose_word("normalize", "the option", option, allowed)?)
}

fn measure(samples: &Samples, name: &str) -> Result<Value> {
    match name {
        "mean" => samples.each(&|sample| statistics::mean(sample)),
        "median" => samples.each(&|sample| statistics::median(sample)),
        "std" => samples.each(&|sample| statistics::deviation(sample)),
        "mad" => samples.each(&|sample| statistics::absolute_deviation(sample, true)),
        "iqr" => samples.each(&|sample| statistics::interquartile_range(sample)),
        _ => samples.finish(select_along(&samples.lanes.value, samples.lanes.dim, 0..1)?),
    }
}

fn norms(samples: &Samples, power: f64) -> Result<Value> {
    match power {
        f64::INFINITY => samples.each(&|sample| greatest(sample).max(-least(sample))),
        2.0 => samples.each(&|sample| statistics::sum_of(sample, |x| x * x).sqrt()),
        _ if power > 0.0 => samples
            .each(&|sample| statistics::sum_of(sample, |x| x.abs().powf(power)).powf(1.0 / power)),
        _ => bail!("normalize: 'norm' option must be a positive scalar or Inf"),
    }
}

/// The centre and the scale that take each sample onto an interval.
fn onto_interval(samples: &Samples, interval: Option<&Value>) -> Result<(Value, Value)> {
    let [from, to] = match interval {
        None => [0.0, 1.0],
        Some(interval) => (interval.to_real()?[..].try_into()).map_err(|_| {
            err!("normalize: 'range' must be specified as a 2-element row vector [a, b]")
        })?,
    };
    let scale = |sample: &[f64]| match greatest(sample) - least(sample) {
        0.0 => 1.0,
        span => span / (to - from),
    };
    Ok((
        samples.each(&|sample| least(sample) - from * scale(sample))?,
        samples.each(&|sample| scale(sample))?,
    ))
}

/// The centre and the scale that one method of `normalize` sets.
fn method_factors(
    samples: &Samples,
    method: &str,
    option: Option<&Value>,
) -> Result<(Option<Value>, Option<Value>)> {
    let both =
        |centre, scale| Ok((Some(measure(samples, centre)?), Some(measure(samples, scale)?)));
    let named = |allowed: &[&str]| {
        named_measure(samples, option.unwrap_or(&allowed[0].into()), allowed).map(Some)
    };
    match (method, option.map(Value::as_bytes)) {
        ("zscore", _) => {
            let kind = |word| choose_word("normalize", "the option", word, &["std", "robust"]);
            if option.map(kind).transpose()? == Some("robust") {
                both("median", "mad")
            } else {
                both("mean", "std")
            }
        }
        ("medianiqr", None) => both("median", "iqr"),
        ("norm", None | Some(None)) => {
            Ok((None, Some(norms(samples, option.map_or(Ok(2.0), Value::to_f64)?)?)))
        }
        ("range", None | Some(None)) => {
            onto_interval(samples, option).map(|(centre, scale)| (Some(centre), Some(scale)))
        }
        ("center", _) => Ok((named(&["mean", "median"])?, None)),
        ("scale", _) => Ok((None, named(&["std", "mad", "first", "iqr"])?)),
        _ => bail!("normalize: invalid option for the method '{method}'"),
    }
}

builtins!(
    /// `c = center (x)`, `c = center (x, dim)`
    ///
    /// The data less its mean along `dim`.
    ///
    /// >> disp (center ([1 2 3]))
    ///   -1   0   1
    fn center(x: Numeric, dim: Option<Dim>) -> Result<Value> {
        ops::binary(
            BinaryOp::Sub,
            as_float(&x)?,
            lane_means(&x, Dim::or_default(dim, &x.shape()), false)?,
        )
    }

    /// `[z, mu, sigma] = zscore (x)`, `[z, mu, sigma] = zscore (x, w, dim)`
    ///
    /// The data less its mean, divided by its standard deviation unless that is 0. `w` is as for
    /// `std`.
    ///
    /// >> disp (zscore ([2 4 6]))
    ///   -1   0   1
    #[traits(KeepsSparse)]
    fn zscore(cx: &mut Context, x: Numeric, args: &[Value]) -> Result<(Value, Value, Value)> {
        zero_or_one(leading_number(args).0, "zscore: normalization OPT must be empty, 0, or 1")?;
        let args: Values = [as_float(&x)?].into_iter().chain(args.iter().cloned()).collect();
        let mut found = call_builtin(cx, "std", &args, 2)?;
        let mean = found.swap_remove(1);
        let deviation = found.swap_remove(0);
        let divisor = deviation
            .to_real()?
            .map(|&deviation| if deviation == 0.0 { 1.0 } else { deviation })?;
        Ok((rescaled(&x, &mean, divisor.into())?, mean, deviation))
    }

    /// `z = normalize (x)`, `z = normalize (x, dim)`, `z = normalize (..., method, option)`,
    /// `[z, c, s] = normalize (...)`
    ///
    /// Gives `(x - c) ./ s`, with a centre and a scale that skip NaN. The methods, with their
    /// options, are `"zscore"` (`"std"`, `"robust"`), `"norm"` (a power), `"range"` (an interval),
    /// `"medianiqr"`, `"center"` (`"mean"`, `"median"`, numbers) and `"scale"` (`"std"`, `"mad"`,
    /// `"first"`, `"iqr"`, numbers).
    ///
    /// >> disp (normalize ([2 4 6], "range", [0 10]))
    ///     0    5   10
    fn normalize(x: Numeric, args: &[Value]) -> Result<(Value, Value, Value)> {
        let (dim, mut rest) = leading_number(args);
        let samples = Samples::parse("normalize", &x, dim.cloned().as_slice(), &[])?.without_nan();
        let (mut centre, mut scale) =
            if rest.is_empty() { method_factors(&samples, "zscore", None)? } else { (None, None) };
        while let Some(word) = rest.split_off_first() {
            let method = choose_word("normalize", "the method", word, &METHODS)?;
            // Only an exact name counts, because the option "median" is also an abbreviation of the
            // method "medianiqr".
            let is_method = |next: &Value| {
                METHODS.iter().any(|method| {
                    next.as_str().is_some_and(|next| next.eq_ignore_ascii_case(method))
                })
            };
            let has_option = rest.first().is_some_and(|next| !is_method(next));
            let found = method_factors(
                &samples,
                method,
                has_option.then(|| rest.split_off_first()).flatten(),
            )?;
            if found.0.is_some() && centre.is_some() || found.1.is_some() && scale.is_some() {
                bail!("normalize: only 'center' and 'scale' may be given together");
            }
            (centre, scale) = (centre.or(found.0), scale.or(found.1));
        }
        let centre = centre.unwrap_or(0.0.into());
        let scale = scale.unwrap_or(1.0.into());
        Ok((rescaled(&x, &centre, scale.clone())?, centre, scale))
    }
);
