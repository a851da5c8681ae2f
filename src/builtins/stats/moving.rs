//! Statistics of a window that slides along the data.

use std::ops::Range;

use super::samples::{leading_number, load, real_data, zero_or_one};
use crate::builtins::support::{Lanes, rounded_like};
use crate::limits::{check_interrupt, try_collect, try_with_capacity};
use crate::numeric::statistics;
use crate::ops::{self, reduce::map_lanes};
use crate::runtime::prelude::*;

/// The `Endpoints` option: how a window is treated where it extends past the data.
#[derive(Clone, Copy, PartialEq)]
enum Ends {
    Shrink,
    Discard,
    Fill(f64),
    Same,
    Periodic,
}

impl Ends {
    fn parse(name: &str, value: &Value, pads_text: bool) -> Result<Self> {
        let words = [
            ("shrink", Some(Self::Shrink)),
            ("discard", Some(Self::Discard)),
            ("fill", None),
            ("same", Some(Self::Same)),
            ("periodic", Some(Self::Periodic)),
        ];
        if value.is_scalar() && (!value.is_char() || pads_text) {
            return value.to_f64().map(Self::Fill);
        }
        Ok(choose(name, "Endpoints", value, &words)?.unwrap_or(Self::Fill(f64::NAN)))
    }
}

/// The option keywords. Only `movmad` takes the last two.
const WORDS: [&str; 11] = [
    "dim",
    "omitnan",
    "omitmissing",
    "includenan",
    "includemissing",
    "nancond",
    "nanval",
    "endpoints",
    "samplepoints",
    "method",
    "mode",
];

pub struct Options {
    pub dim: usize,
    ends: Ends,
    pub omits_nan: bool,
    /// The result for a window that is empty after NaN is omitted.
    pub when_empty: f64,
    by_median: bool,
    points: Option<Real>,
}

impl Options {
    pub fn parse(name: &str, x: &Value, mut args: &[Value]) -> Result<Self> {
        let mut options = Self {
            dim: x.shape().default_dim(),
            ends: Ends::Shrink,
            omits_nan: matches!(name, "movmax" | "movmin" | "movrange"),
            when_empty: match name {
                "movsum" => 0.0,
                "movprod" => 1.0,
                _ => f64::NAN,
            },
            by_median: true,
            points: None,
        };
        while let Some(arg) = args.split_off_first() {
            let mut value =
                || args.split_off_first().ok_or_else(|| err!("{name}: an option lacks its value"));
            let dim = |dim: &Value| {
                Lanes::new(name, x, Some(&dim.to_f64()?.into()), false).map(|lanes| lanes.dim)
            };
            let known = &WORDS[..WORDS.len() - if name == "movmad" { 0 } else { 2 }];
            match arg.is_char().then(|| choose_word(name, "an option", arg, known)).transpose()? {
                None if arg.is_empty() => {}
                None => options.dim = dim(arg)?,
                Some("dim") => options.dim = dim(value()?)?,
                Some("omitnan" | "omitmissing") => options.omits_nan = true,
                Some("includenan" | "includemissing") => options.omits_nan = false,
                Some("nancond") => {}
                Some("nanval") => options.when_empty = value()?.to_f64()?,
                Some("endpoints") => options.ends = Ends::parse(name, value()?, x.is_char())?,
                Some("samplepoints") => options.points = Some(value()?.to_real()?),
                Some(_) => {
                    options.by_median =
                        choose(name, "the method", value()?, &[("median", true), ("mean", false)])?;
                }
            }
        }
        Ok(options)
    }
}

/// How many elements a window holds before and after its centre.
pub fn reach(name: &str, length: &[f64]) -> Result<(usize, usize)> {
    const FAR: f64 = 1e15;
    let (before, after) = match *length {
        [len] if len > 0.0 && len % 2.0 == 0.0 => (len / 2.0, len / 2.0 - 1.0),
        [len] if len > 0.0 => (len / 2.0, len / 2.0),
        [before, after] if before >= 0.0 && after >= 0.0 => (before, after),
        _ => bail!(
            "{name}: WLEN must be a positive scalar or a 2-element array of non-negative numbers"
        ),
    };
    Ok((before.min(FAR) as usize, after.min(FAR) as usize))
}

/// As [`reach`], for a length in the units of evenly spaced points, which go on past both ends.
fn reach_on_grid(name: &str, points: &[f64], length: &[f64]) -> Result<(usize, usize)> {
    const SLACK: f64 = 1e-9;
    let step = match points {
        [first, .., last] => (last - first) / (points.len() - 1) as f64,
        _ => 1.0,
    };
    if points.windows(2).any(|pair| (pair[1] - pair[0] - step).abs() > 1e3 * SLACK * step) {
        bail!(r#"{name}: unless SamplePoints are evenly spaced, Endpoints must be "shrink""#);
    }
    let steps = match *length {
        [before, after] => [before / step + SLACK, after / step + SLACK],
        _ => [length[0] / step / 2.0 + SLACK, (length[0] / step / 2.0 - SLACK).max(0.0)],
    };
    reach(name, &steps)
}

/// The windows over a lane, as ranges of that lane once it is padded.
pub struct Windows {
    pub ranges: Vec<Range<usize>>,
    ends: Ends,
    padding: (usize, usize),
}

impl Windows {
    pub fn new(name: &str, len: usize, length: &[f64], options: &Options) -> Result<Self> {
        let ends = options.ends;
        let (before, after) = reach(name, length)?;
        let points = options.points.as_ref();
        if points.is_some_and(|points| points.len() != len || !points.is_sorted_by(|a, b| a < b)) {
            bail!("{name}: SamplePoints must rise, with one for each element");
        }
        let (before, after) = match points.filter(|_| ends != Ends::Shrink) {
            Some(points) => reach_on_grid(name, points, length)?,
            None => (before, after),
        };
        let width = before + after + 1;
        let (ranges, padding) = match (points, ends) {
            (Some(points), Ends::Shrink) => (
                try_collect(points.iter().map(|&centre| Self::around(centre, points, length)))?,
                (0, 0),
            ),
            (_, Ends::Shrink) => (
                try_collect((0..len).map(|at| at.saturating_sub(before)..len.min(at + after + 1)))?,
                (0, 0),
            ),
            (_, Ends::Discard) => (
                try_collect((0..(len + 1).saturating_sub(width)).map(|at| at..at + width))?,
                (0, 0),
            ),
            _ => (try_collect((0..len).map(|at| at..at + width))?, (before, after)),
        };
        Ok(Self { ranges, ends, padding })
    }

    pub fn around(centre: f64, points: &[f64], length: &[f64]) -> Range<usize> {
        let below = |limit: f64| points.partition_point(|&point| point < limit);
        match *length {
            [before, after] => below(centre - before)..below((centre + after).next_up()),
            _ => {
                below(centre - length[0] / 2.0)
                    ..below((centre + length[0] / 2.0).max(centre.next_up()))
            }
        }
    }

    pub fn padded(&self, lane: &[f64]) -> Result<Vec<f64>> {
        let len = lane.len() as i64;
        let (before, after) = self.padding;
        let outside = |at: i64| match self.ends {
            Ends::Fill(fill) => fill,
            Ends::Periodic => lane[at.rem_euclid(len) as usize],
            _ => lane[at.clamp(0, len - 1) as usize],
        };
        let mut padded = try_with_capacity(before + lane.len() + after)?;
        padded.extend((-(before as i64)..0).map(outside));
        padded.extend(lane);
        padded.extend((len..len + after as i64).map(outside));
        Ok(padded)
    }

    /// Reduces every window by the two-stack sliding-window algorithm, whose cost does not depend
    /// on the width. A window is a suffix of one block plus a prefix of the next, so nothing is
    /// ever subtracted and no rounding error builds up.
    fn fold(&self, data: &[f64], identity: f64, combine: fn(f64, f64) -> f64, out: &mut [f64]) {
        let mut suffixes = Vec::new();
        let mut split = 0;
        let mut reached = 0;
        let mut prefix = identity;
        for (window, result) in self.ranges.iter().zip(out) {
            if window.start >= split {
                suffixes.clear();
                for &x in data[window.clone()].iter().rev() {
                    suffixes.push(combine(x, suffixes.last().copied().unwrap_or(identity)));
                }
                (split, reached, prefix) = (window.end, window.end, identity);
            }
            prefix = data[reached..window.end].iter().copied().fold(prefix, combine);
            reached = window.end;
            *result = combine(suffixes[split - 1 - window.start], prefix);
        }
    }

    /// Computes a moving sum, mean, product, minimum or maximum. NaN is omitted or propagates, as
    /// the options say.
    fn folded(
        &self,
        name: &str,
        mut data: Vec<f64>,
        options: &Options,
        out: &mut [f64],
    ) -> Result<()> {
        let (identity, combine): (f64, fn(f64, f64) -> f64) = match name {
            "movmax" => (f64::NEG_INFINITY, f64::max),
            "movmin" => (f64::INFINITY, f64::min),
            "movprod" => (1.0, |a, b| a * b),
            _ => (0.0, |a, b| a + b),
        };
        let mut gaps_before = try_with_capacity(data.len() + 1)?;
        gaps_before.push(0);
        for (at, x) in data.iter_mut().enumerate() {
            gaps_before.push(gaps_before[at] + usize::from(x.is_nan()));
            *x = if x.is_nan() { identity } else { *x };
        }
        self.fold(&data, identity, combine, out);
        for (window, result) in self.ranges.iter().zip(out) {
            match gaps_before[window.end] - gaps_before[window.start] {
                1.. if !options.omits_nan => *result = f64::NAN,
                gaps if gaps == window.len() => *result = options.when_empty,
                gaps if name == "movmean" => *result /= (window.len() - gaps) as f64,
                _ => {}
            }
        }
        Ok(())
    }

    fn each(
        &self,
        data: &[f64],
        options: &Options,
        out: &mut [f64],
        statistic: &mut Statistic,
    ) -> Result<()> {
        let mut sample = Vec::new();
        for (window, result) in self.ranges.iter().zip(out) {
            check_interrupt()?;
            load(&mut sample, &data[window.clone()], options.omits_nan);
            *result = match sample[..] {
                [] => options.when_empty,
                _ if sample.iter().any(|x| x.is_nan()) => f64::NAN,
                _ => statistic(&mut sample),
            };
        }
        Ok(())
    }
}

type Statistic<'a> = dyn FnMut(&mut Vec<f64>) -> f64 + 'a;

fn moving(
    name: &str,
    x: &Value,
    length: &[f64],
    args: &[Value],
    is_population: bool,
) -> Result<Value> {
    if x.is_complex() && matches!(name, "movmean" | "movsum" | "movvar" | "movstd" | "movrms") {
        let numbers = x.to_complex()?;
        let mut options = Options::parse(name, x, args)?;
        let of_part = |part: fn(&C64) -> f64, options: &Options| {
            let parts = numbers.map(|z| if z.is_nan() { f64::NAN } else { part(z) })?;
            moving_real(name, &parts.into(), length, options, is_population)?.to_real()
        };
        let real = of_part(|z| z.re, &options)?;
        if let Ends::Fill(fill) = &mut options.ends {
            *fill *= 0.0;
        }
        let join = |re: f64, im: f64| match name {
            "movvar" => (re + im).into(),
            "movstd" | "movrms" => re.hypot(im).into(),
            _ => C64::new(re, im),
        };
        let parts = ops::broadcast::zip(name, &real, &*of_part(|z| z.im, &options)?, join)?;
        return rounded_like(parts.into(), &[x]);
    }
    moving_real(name, x, length, &Options::parse(name, x, args)?, is_population)
}

fn moving_real(
    name: &str,
    x: &Value,
    length: &[f64],
    options: &Options,
    is_population: bool,
) -> Result<Value> {
    let data = real_data(name, x)?;
    let windows = Windows::new(name, x.shape().dim(options.dim), length, options)?;
    let statistic: &mut Statistic = match name {
        "movmedian" => &mut |sample| statistics::median(sample),
        "movvar" => &mut |sample| statistics::variance(sample, is_population),
        "movstd" => &mut |sample| statistics::variance(sample, is_population).sqrt(),
        "movmad" => &mut |sample| statistics::absolute_deviation(sample, options.by_median),
        "moviqr" => &mut |sample| statistics::interquartile_range(sample),
        "movrms" => &mut |sample| statistics::root_mean_square(sample),
        _ => &mut |sample| statistics::greatest(sample) - statistics::least(sample),
    };
    let results = map_lanes(&data, options.dim, windows.ranges.len(), |lane, out| {
        match name {
            "movmax" | "movmin" => {
                return windows.folded(name, windows.padded(lane)?, options, out);
            }
            "movmean" | "movsum" | "movprod" => {
                windows.folded(name, windows.padded(lane)?, options, out)?
            }
            _ => windows.each(&windows.padded(lane)?, options, out, statistic)?,
        }
        // `omitnan` applies only to NaN in the data, so windows that reach NaN padding give NaN.
        if matches!(options.ends, Ends::Fill(fill) if fill.is_nan()) {
            let (before, after) = windows.padding;
            out[..before.min(lane.len())].fill(f64::NAN);
            out[lane.len().saturating_sub(after)..].fill(f64::NAN);
        }
        Ok(())
    })?;
    match name {
        "movmax" | "movmin" | "movmedian" if !x.is_char() => Value::from(results).cast(x.class()),
        _ => rounded_like(results.into(), &[x]),
    }
}

builtins!(
    /// `y = movmean (x, w)`, `y = movsum (x, w)`, `y = movprod (x, w)`, `y = movmax (x, w)`,
    /// `y = movmin (x, w)`, `y = movmedian (x, w)`, `y = movmad (x, w)`, `y = moviqr (x, w)`,
    /// `y = movrange (x, w)`, `y = movrms (x, w)`, `y = movmean (x, w, dim, ...)`
    ///
    /// A statistic of the `w` elements around each one, or of `[before after]`. `"omitnan"` skips
    /// NaN. `"Endpoints"` is `"shrink"`, `"discard"`, `"fill"`, `"same"`, `"periodic"` or a number
    /// to pad with. `"SamplePoints"` gives the positions against which `w` is measured.
    ///
    /// >> disp (movsum (1:5, 3))
    ///     3    6    9   12    9
    #[names(
        "movmean",
        "movsum",
        "movprod",
        "movmax",
        "movmin",
        "movmedian",
        "movmad",
        "moviqr",
        "movrange",
        "movrms"
    )]
    fn movmean(cx: &mut Context, x: Numeric, length: Real, args: &[Value]) -> Result<Value> {
        moving(cx.name, &x, &length, args, false)
    }

    /// `y = movvar (x, w)`, `y = movstd (x, w)`, `y = movvar (x, w, opt, dim, ...)`,
    /// `y = movstd (x, w, opt, dim, ...)`
    ///
    /// The variance or the standard deviation of the `w` elements around each one. With `opt` 1 it
    /// divides by n instead of n - 1. The other options are those of `movmean`.
    ///
    /// >> disp (movvar ([1 3 5 7], 3))
    ///    2   4   4   2
    #[names("movvar", "movstd")]
    fn movvar(cx: &mut Context, x: Numeric, length: Real, args: &[Value]) -> Result<Value> {
        let (option, args) = leading_number(args);
        let is_population =
            zero_or_one(option, &format!("{}: OPT must be 0 or 1", cx.name))?.unwrap_or(false);
        moving(cx.name, &x, &length, args, is_population)
    }
);
