//! The local maxima of a signal.

use crate::builtins::support::{line, rounded_like};
use crate::limits::{check_interrupt, try_filled};
use crate::runtime::prelude::*;

#[rustfmt::skip]
const OPTIONS: &[&str] = &[
    "MinPeakHeight", "MinPeakProminence", "MinPeakDistance", "MinPeakWidth", "MaxPeakWidth",
    "Threshold", "NPeaks", "SortStr",
];

struct Peak {
    place: f64,
    height: f64,
    prominence: f64,
    /// At half the prominence.
    width: f64,
}

/// The samples that are higher than those on both sides. A flat top counts at its first sample.
fn local_maxima(y: &[f64]) -> impl Iterator<Item = usize> {
    (1..y.len()).filter(|&k| {
        y[k - 1] < y[k]
            && y[k..].iter().find(|&&next| next != y[k]).is_some_and(|&next| next < y[k])
    })
}

/// For each sample, the lowest value since the last sample that was higher or NaN.
fn valleys(y: impl ExactSizeIterator<Item = f64>) -> Result<Vec<f64>> {
    let mut lowest = try_filled(0.0, y.len())?;
    let mut unbeaten: Vec<(f64, f64)> = Vec::new();
    for (height, low) in y.zip(&mut lowest) {
        *low = height;
        while let Some((_, earlier)) = unbeaten.pop_if(|last| last.0 <= height) {
            *low = low.min(earlier);
        }
        unbeaten.push((height, *low));
    }
    Ok(lowest)
}

/// Where the signal first falls to `level`, going from the sample `top` through those of `path`.
fn crossing(
    x: &[f64],
    y: &[f64],
    top: usize,
    path: impl Iterator<Item = usize>,
    level: f64,
) -> f64 {
    let mut above = top;
    for k in path {
        if y[k] <= level {
            return x[k] + (x[above] - x[k]) * (level - y[k]) / (y[above] - y[k]);
        }
        above = k;
    }
    x[above]
}

fn measured(x: &[f64], y: &[f64], options: &NameValues) -> Result<Vec<Peak>> {
    let least_height = options.number("MinPeakHeight", f64::NEG_INFINITY)?;
    let threshold = options.number("Threshold", 0.0)?;
    let least_prominence = options.number("MinPeakProminence", 0.0)?;
    let widths =
        options.number("MinPeakWidth", 0.0)?..=options.number("MaxPeakWidth", f64::INFINITY)?;
    let before = valleys(y.iter().copied())?;
    let after = valleys(y.iter().rev().copied())?;
    let mut peaks = Vec::new();
    for k in local_maxima(y)
        .filter(|&k| y[k] > least_height && y[k] - y[k - 1].max(y[k + 1]) >= threshold)
    {
        check_interrupt()?;
        let prominence = y[k] - before[k].max(after[y.len() - 1 - k]);
        let level = y[k] - prominence / 2.0;
        let width =
            crossing(x, y, k, k + 1..y.len(), level) - crossing(x, y, k, (0..k).rev(), level);
        if prominence >= least_prominence && widths.contains(&width) {
            peaks.push(Peak { place: x[k], height: y[k], prominence, width });
        }
    }
    Ok(peaks)
}

/// Starting from the highest, each remaining peak removes the others within `distance` of it.
fn thin(peaks: &mut Vec<Peak>, distance: f64) -> Result<()> {
    let mut order = Vec::from_iter(0..peaks.len());
    let mut is_kept = try_filled(true, peaks.len())?;
    order.sort_by(|&a, &b| peaks[b].height.total_cmp(&peaks[a].height));
    for k in order {
        if is_kept[k] {
            let is_near = |&j: &usize| (peaks[j].place - peaks[k].place).abs() <= distance;
            let near =
                (0..k).rev().take_while(is_near).chain((k + 1..peaks.len()).take_while(is_near));
            near.for_each(|j| is_kept[j] = false);
        }
    }
    let mut verdicts = is_kept.into_iter();
    peaks.retain(|_| verdicts.next() == Some(true));
    Ok(())
}

builtins!(
    /// `[peaks, places, widths, prominences] = findpeaks (y)`, `... = findpeaks (y, x)`,
    /// `... = findpeaks (y, fs)`, `... = findpeaks (..., name, value)`, `findpeaks (...)`
    ///
    /// The local maxima of a vector. Places and widths are in samples, or in the units of `x` or of
    /// `1 / fs`. The options are `"MinPeakHeight"`, `"MinPeakProminence"`, `"MinPeakDistance"`,
    /// `"MinPeakWidth"`, `"MaxPeakWidth"`, `"Threshold"`, `"NPeaks"` and `"SortStr"`. Without
    /// results it draws the signal and marks them.
    ///
    /// >> [peaks, places] = findpeaks ([0 5 1 7 2]); disp ([peaks places])
    ///    5   7   2   4
    fn findpeaks(cx: &mut Context, signal: Numeric, rest: &[Value]) -> Result<Vec<Value>> {
        if signal.is_complex() || !signal.shape().is_vector() {
            bail!("findpeaks: Y must be a real vector");
        }
        let (axis, options) =
            rest.split_at(usize::from(rest.first().is_some_and(|first| !first.is_char())));
        let y = signal.to_real()?;
        let options = NameValues::parse("findpeaks", options, OPTIONS)?;
        let x = match axis.first().map(Value::to_real).transpose()? {
            None => Array::generate(y.shape().clone(), |k| (k + 1) as f64)?,
            Some(rate) if rate.len() == 1 && rate[0] > 0.0 => {
                Array::generate(y.shape().clone(), |k| k as f64 / rate[0])?
            }
            Some(x) if x.len() == y.len() && x.is_sorted_by(|a, b| a < b) => x.try_clone()?,
            Some(_) => {
                bail!("findpeaks: X must be a positive rate, or increase and be as long as Y")
            }
        };
        let mut peaks = measured(&x, &y, &options)?;
        thin(&mut peaks, options.number("MinPeakDistance", 0.0)?)?;
        match options.word("SortStr", &["none", "ascend", "descend"])? {
            "ascend" => peaks.sort_by(|a, b| a.height.total_cmp(&b.height)),
            "descend" => peaks.sort_by(|a, b| b.height.total_cmp(&a.height)),
            _ => {}
        }
        peaks.truncate(options.number("NPeaks", f64::INFINITY)? as usize);
        let each = |part: fn(&Peak) -> f64| {
            Array::generate(line(peaks.len(), y.shape().is_row()), |k| part(&peaks[k]))
                .map(Value::from)
        };
        let heights = rounded_like(each(|peak| peak.height)?, &[&signal])?;
        let places = each(|peak| peak.place)?;
        if cx.nargout > 0 {
            return Ok(vec![
                heights,
                places,
                each(|peak| peak.width)?,
                each(|peak| peak.prominence)?,
            ]);
        }
        cx.call(&"plot".into(), &[x.into(), y.into(), "-".into(), places, heights, "v".into()], 0)?;
        cx.call(&"grid".into(), &["on".into()], 0).map(|_| Vec::new())
    }
);
