//! Ticks that are dates.

use jiff::ToSpan;
use jiff::civil::Date;

use super::call::{graphics, take_axes, word};
use super::limits::relabel;
use crate::plot::model::AXES;
use crate::runtime::prelude::*;

const MAX_TICKS: f64 = 7.0;
const SECONDS_IN_DAY: f64 = 86_400.0;
const DAYS_IN_MONTH: f64 = 30.44;
#[rustfmt::skip]
const STEPS_IN_SECONDS: [u32; 20] = [
    1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200,
    86_400, 172_800, 604_800,
];
const STEPS_IN_MONTHS: [i32; 13] = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 2400, 6000];

builtins!(
    /// `datetick (axis)`, `datetick (axis, format)`, `datetick (..., "keepticks")`,
    /// `datetick (h, ...)`
    ///
    /// Puts the ticks at round times or dates, unless they are kept, and labels them in a format of
    /// `datestr`. The limits stay where they are.
    ///
    /// >> plot (datenum (2020, 1:4, 1), 1:4); datetick ("x", "dd mmm"); disp (xticklabels (){2})
    /// 01 Feb
    fn datetick(cx: &mut Context, args: &[Value]) -> Result<()> {
        let mut args = args;
        let axes = take_axes(cx, &mut args);
        let mut dim = 0;
        let mut format = None;
        let mut keeps_ticks = false;
        for arg in args {
            match word(arg).as_deref() {
                Some(letter @ ("x" | "y" | "z")) => dim = "xyz".find(letter).unwrap_or(0),
                Some("keeplimits") => {}
                Some("keepticks") => keeps_ticks = true,
                _ if format.is_none() => format = Some(arg.clone()),
                _ => return Err(invalid_call()),
            }
        }
        let ruler = graphics(cx).ruler(axes, dim);
        let ticks =
            (!keeps_ticks).then(|| round_dates(ruler.limits)).flatten().unwrap_or(ruler.ticks);
        let step = if let [first, second, ..] = ticks[..] { second - first } else { 1.0 };
        let forms =
            [(0.9 / 1440.0, "HH:MM:SS"), (0.9, "HH:MM"), (28.0, "mm/dd"), (365.0, "mmm yyyy")];
        let format = format.unwrap_or_else(|| {
            forms.iter().find(|form| step < form.0).map_or("yyyy", |form| form.1).into()
        });
        graphics(cx).edit(axes).put(AXES[dim].ticks, ticks);
        relabel(cx, axes, AXES[dim].letter, |cx, tick| {
            cx.call_named("datestr", &[tick.into(), format.clone()])
        })
    }
);

/// A few round times, or first days of months, between two serial day numbers.
fn round_dates([low, high]: [f64; 2]) -> Option<Vec<f64>> {
    let is_wide_enough = |days: f64| (high - low) / days <= MAX_TICKS;
    let steps = STEPS_IN_SECONDS
        .map(|seconds| f64::from(seconds) / SECONDS_IN_DAY)
        .into_iter()
        .chain([14.0]);
    let mut ticks: Vec<f64> = match steps.into_iter().find(|&days| is_wide_enough(days)) {
        Some(days) => (0..=MAX_TICKS as u8)
            .map(|k| ((low / days - 1e-4).ceil() + f64::from(k)) * days)
            .collect(),
        None => {
            let months = STEPS_IN_MONTHS
                .into_iter()
                .find(|&months| is_wide_enough(f64::from(months) * DAYS_IN_MONTH))?;
            // Day 1 is the first of January of the year 0.
            let origin = Date::new(0, 1, 1).ok()?;
            let start =
                origin.checked_add(jiff::Span::new().try_days(low as i64 - 1).ok()?).ok()?;
            let first = (i32::from(start.year()) * 12 + i32::from(start.month()) - 1) / months;
            let day = |k: i32| {
                Some(
                    origin.until(origin.checked_add((k * months).months()).ok()?).ok()?.get_days()
                        + 1,
                )
            };
            (first..first + 2 + MAX_TICKS as i32).filter_map(day).map(f64::from).collect()
        }
    };
    let slack = (high - low) * 1e-4;
    ticks.retain(|tick| (low - slack..=high + slack).contains(tick));
    Some(ticks).filter(|ticks| ticks.len() > 1)
}
