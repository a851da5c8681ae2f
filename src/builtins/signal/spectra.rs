//! Frequency responses, spectral densities and decibels.

use std::f64::consts::{PI, TAU};

use crate::builtins::support::{given, line, map_real, rounded_like};
use crate::limits::try_filled;
use crate::numeric::fourier;
use crate::runtime::prelude::*;

/// The transform at `count` even steps round the circle. A longer signal wraps, which changes none
/// of those values.
fn spectrum(signal: impl Iterator<Item = C64>, count: usize) -> Result<Vec<C64>> {
    let mut bins = try_filled(C64::ZERO, count)?;
    signal.zip((0..count).cycle()).for_each(|(x, k)| bins[k] += x);
    fourier::transform(&mut bins, count, 1, false).map(|()| bins)
}

fn plot_response(
    cx: &mut Context,
    response: &Array<C64>,
    frequencies: Value,
    unit: &str,
) -> Result<()> {
    let gain = response.map(|h| 20.0 * h.norm().log10())?;
    cx.call(&"subplot".into(), &[211.0.into()], 0)?;
    labelled_plot(cx, "plot", frequencies.clone(), gain.into(), [unit, "Magnitude (dB)"])?;
    plot_phase(cx, "plot", frequencies, response, unit)
}

/// Draws the lower of a response's two panels.
pub fn plot_phase(
    cx: &mut Context,
    plotter: &str,
    frequencies: Value,
    response: &Array<C64>,
    unit: &str,
) -> Result<()> {
    let phase = cx
        .call_named("unwrap", &[response.map(|h| h.arg())?.into()])?
        .to_real()?
        .map(|x| x.to_degrees())?;
    cx.call(&"subplot".into(), &[212.0.into()], 0)?;
    labelled_plot(cx, plotter, frequencies, phase.into(), [unit, "Phase (degrees)"])
}

pub fn labelled_plot(
    cx: &mut Context,
    plotter: &str,
    x: Value,
    y: Value,
    labels: [&str; 2],
) -> Result<()> {
    cx.call(&plotter.into(), &[x, y], 0)?;
    for (function, word) in [("grid", "on"), ("xlabel", labels[0]), ("ylabel", labels[1])] {
        cx.call(&function.into(), &[word.into()], 0)?;
    }
    Ok(())
}

/// Frequencies for a plot, with their label: in hertz if there is a sampling rate, and else in half
/// turns.
fn plot_axis(frequencies: &Array<f64>, rate: Option<f64>) -> Result<(Value, &'static str)> {
    Ok(match rate {
        Some(_) => (frequencies.clone().into(), "Frequency (Hz)"),
        None => {
            (frequencies.map(|w| w / PI)?.into(), "Normalized Frequency (\\times\\pi rad/sample)")
        }
    })
}

builtins!(
    /// `[h, w] = freqz (b, a, n)`, `[h, w] = freqz (b, a, n, "whole")`, `h = freqz (b, a, w)`,
    /// `[h, f] = freqz (..., fs)`, `freqz (...)`
    ///
    /// The frequency response of a filter at `n` points, by default 512, round half the unit circle
    /// or all of it; or at the frequencies `w`. With a sampling rate they are in hertz. Without
    /// results it draws the response.
    ///
    /// >> [h, w] = freqz ([1 1], 1, 4); disp (abs (h(1)))
    /// 2
    fn freqz(cx: &mut Context, b: Numeric, rest: &[Value]) -> Result<Vec<Value>> {
        let (flags, others) = Flags::split("freqz", rest, &["half", "whole"])?;
        let top = b.to_complex()?;
        let bottom = given(others.first().copied()).unwrap_or(&1.0.into()).to_complex()?;
        let rate =
            given(others.iter().skip(2).next_back().copied()).map(Value::to_f64).transpose()?;
        let full_turn = rate.unwrap_or(TAU);
        let (response, frequencies) = match given(others.get(1).copied()) {
            Some(points) if !points.is_scalar() => {
                let at = |p: &[C64], w: f64| {
                    p.iter().rfold(C64::ZERO, |sum, c| sum * C64::cis(-TAU * w / full_turn) + c)
                };
                (
                    points.to_real()?.map(|&w| at(&top, w) / at(&bottom, w))?,
                    points.to_real()?.try_clone()?,
                )
            }
            count => {
                let count = count.map_or(Ok(512.0), Value::to_f64)? as usize;
                let is_complex = top.iter().chain(bottom.iter()).any(|c| c.im != 0.0);
                let steps = if flags.has("whole") || (is_complex && !flags.has("half")) {
                    count
                } else {
                    count.saturating_mul(2)
                };
                let top = spectrum(top.iter().copied(), steps)?;
                let bottom = spectrum(bottom.iter().copied(), steps)?;
                let response = Array::generate(line(count, false), |k| {
                    crate::ops::complex::divide(top[k], bottom[k])
                })?;
                (
                    response,
                    Array::generate(line(count, false), |k| full_turn * k as f64 / steps as f64)?,
                )
            }
        };
        if cx.nargout > 0 {
            return Ok(vec![response.into(), frequencies.into()]);
        }
        let (axis, unit) = plot_axis(&frequencies, rate)?;
        plot_response(cx, &response, axis, unit).map(|()| Vec::new())
    }

    /// `[p, w] = periodogram (x, window, nfft)`, `[p, f] = periodogram (x, window, nfft, fs)`,
    /// `... = periodogram (..., range)`
    ///
    /// The power spectral density of a signal. `range` is `"onesided"`, the default for a real
    /// signal, `"twosided"` or `"centerdc"`. Without results it draws the density.
    ///
    /// >> p = periodogram ([1 1 1 1], [], 4, 1); disp (p')
    ///    4   0   0
    fn periodogram(cx: &mut Context, x: Numeric, rest: &[Value]) -> Result<Vec<Value>> {
        let (flags, others) =
            Flags::split("periodogram", rest, &["onesided", "twosided", "centerdc"])?;
        let [window, count, rate] = [0, 1, 2].map(|k| given(others.get(k).copied()));
        let window =
            window.map_or_else(|| Array::filled(x.shape(), 1.0).map(Rc::new), Value::to_real)?;
        if !x.shape().is_vector() || window.len() != x.numel() {
            bail!("periodogram: X must be a vector, and WIN a vector of the same length");
        }
        let count = count
            .map_or(Ok(x.numel().next_power_of_two().max(256) as f64), Value::to_f64)?
            as usize;
        let rate = rate.map(Value::to_f64).transpose()?;
        let bins = spectrum(
            x.to_complex()?.iter().zip(window.iter()).map(|(x, weight)| x * weight),
            count,
        )?;
        let full_turn = rate.unwrap_or(TAU);
        let energy = window.iter().map(|weight| weight * weight).sum::<f64>();
        let is_folded = !x.is_complex() && !flags.has("twosided") && !flags.has("centerdc");
        let len = if is_folded { count.min(count / 2 + 1) } else { count };
        let below = if flags.has("centerdc") { count.saturating_sub(1) / 2 } else { 0 };
        let share = |k: usize| if is_folded && k > 0 && 2 * k != count { 2.0 } else { 1.0 };
        let density = Array::generate(line(len, false), |k| {
            bins[(k + count - below) % count].norm_sqr() * share(k) / energy / full_turn
        })?;
        let frequencies = Array::generate(line(len, false), |k| {
            full_turn * (k as f64 - below as f64) / count as f64
        })?;
        if cx.nargout > 0 {
            return Ok(vec![density.into(), frequencies.into()]);
        }
        let (axis, unit) = plot_axis(&frequencies, rate)?;
        labelled_plot(
            cx,
            "plot",
            axis,
            density.map(|p| 10.0 * p.log10())?.into(),
            [unit, "Power density (dB)"],
        )
        .map(|()| Vec::new())
    }

    /// `db = mag2db (x)`, `x = db2mag (db)`, `db = pow2db (x)`, `x = db2pow (db)`
    ///
    /// Converts a magnitude or a power to decibels, and back.
    ///
    /// >> disp (mag2db (100))
    /// 40
    #[names("mag2db", "db2mag", "pow2db", "db2pow")]
    fn mag2db(cx: &mut Context, x: Numeric) -> Result<Value> {
        let decade = if cx.name.contains("mag") { 20.0 } else { 10.0 };
        let is_to_db = cx.name.ends_with("db");
        map_real(cx.name, &x, &|x| {
            if is_to_db { decade * x.log10() } else { 10f64.powf(x / decade) }
        })
    }

    /// `level = db (x)`, `level = db (x, ohms)`, `level = db (x, "power")`
    ///
    /// The level in decibels of a voltage, which may be complex, across a load of by default 1 ohm;
    /// or of a power.
    ///
    /// >> disp (db (-10))
    /// 20
    fn db(x: Numeric, rest: &[Value]) -> Result<Value> {
        let (flags, others) = Flags::split("db", rest, &["voltage", "power"])?;
        let ohms = match others[..] {
            [] => 1.0,
            [ohms] if ohms.is_scalar() && !flags.has("power") && ohms.to_f64()? > 0.0 => {
                ohms.to_f64()?
            }
            _ => return Err(invalid_call()),
        };
        if flags.has("power") && (x.is_complex() || x.to_real()?.iter().any(|&power| power < 0.0)) {
            bail!("db: a power must be real and not negative");
        }
        let decade = if flags.has("power") { 10.0 } else { 20.0 };
        rounded_like(
            x.to_complex()?.map(|z| decade * z.norm().log10() - 10.0 * ohms.log10())?.into(),
            &[&x],
        )
    }
);
