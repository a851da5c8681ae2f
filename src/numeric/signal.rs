//! Recursive filters and convolution.

use super::linalg::Field;
use crate::error::{Error, Result};
use crate::limits;

/// A rational transfer function. `b` and `a` are padded to one length, and normalised so that
/// `a[0]` is 1.
pub struct Filter<T> {
    b: Vec<T>,
    a: Vec<T>,
    has_feedback: bool,
}

impl<T: Field> Filter<T> {
    /// `a[0]` must not be zero.
    pub fn new(b: &[T], a: &[T]) -> Self {
        let len = a.len().max(b.len());
        let scaled = |side: &[T]| {
            (0..len).map(|k| side.get(k).map_or(T::zero(), |c| c.over(a[0]))).collect()
        };
        Self { b: scaled(b), a: scaled(a), has_feedback: a.len() > 1 }
    }

    /// The number of delays, which is the length of the state.
    pub fn order(&self) -> usize {
        self.b.len() - 1
    }

    /// Filters `signal` in place, in direct form II transposed.
    pub fn run(&self, signal: &mut [T], state: &mut [T]) -> Result<()> {
        let Some(last) = self.order().checked_sub(1) else {
            signal.iter_mut().for_each(|x| *x *= self.b[0]);
            return Ok(());
        };
        let b = &self.b[1..=last + 1];
        let a = &self.a[1..=last + 1];
        let state = &mut state[..=last];
        for block in signal.chunks_mut(4096) {
            limits::check_interrupt()?;
            for sample in block {
                let x = *sample;
                let y = state[0] + self.b[0] * *sample;
                // In an FIR filter a NaN must leave the state, instead of being fed back as
                // `0 * NaN`.
                let fed = if self.has_feedback { y } else { T::zero() };
                for k in 0..last {
                    state[k] = state[k + 1] - a[k] * fed + b[k] * x;
                }
                state[last] = b[last] * x - a[last] * fed;
                *sample = y;
            }
        }
        Ok(())
    }

    /// The steady state for a constant `input`, or zeros if the gain at zero frequency is not
    /// finite.
    fn steady_state(&self, input: T) -> Vec<T> {
        let total = |side: &[T]| side.iter().fold(T::zero(), |sum, &c| sum + c);
        let gain = total(&self.b).over(total(&self.a));
        let mut state = vec![T::zero(); self.order() + 1];
        for k in (0..self.order()).rev().filter(|_| gain.is_finite()) {
            state[k] = state[k + 1] + (self.b[k + 1] - self.a[k + 1] * gain) * input;
        }
        state
    }

    /// The number of samples of padding at each end in zero-phase filtering, in which the start-up
    /// transient decays.
    pub fn margin(&self) -> usize {
        3 * self.order()
    }

    /// Zero-phase filtering, as in `filtfilt`: forwards and then backwards. `signal` is padded by
    /// reflection, and must be longer than the margin.
    pub fn run_both_ways(&self, signal: &[T], out: &mut [T]) -> Result<()> {
        let margin = self.margin();
        let last = signal.len() - 1;
        let mut padded = limits::try_with_capacity(signal.len() + 2 * margin)?;
        padded.extend((1..=margin).rev().map(|k| signal[0].scale(2.0) - signal[k]));
        padded.extend_from_slice(signal);
        padded.extend((1..=margin).map(|k| signal[last].scale(2.0) - signal[last - k]));
        for _ in 0..2 {
            let mut state = self.steady_state(padded[0]);
            self.run(&mut padded, &mut state)?;
            padded.reverse();
        }
        out.copy_from_slice(&padded[margin..=margin + last]);
        Ok(())
    }
}

/// Adds the convolution of `a` and `b` to `out`, leaving out its first `skip` elements.
fn add_convolution<T: Field>(out: &mut [T], skip: usize, a: &[T], b: &[T]) -> Result<()> {
    /// The number of outputs that stay in the L1 cache while every tap is applied to them.
    const BLOCK: usize = 1024;
    let (long, short) = if a.len() >= b.len() { (a, b) } else { (b, a) };
    for (block, start) in out.chunks_mut(BLOCK).zip((skip..).step_by(BLOCK)) {
        limits::check_interrupt()?;
        let taps = (start + 1).saturating_sub(long.len())..short.len().min(start + block.len());
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || {
                for k in taps {
                    let outputs = &mut block[k.saturating_sub(start)..];
                    let inputs = &long[start.saturating_sub(k)..];
                    for (y, &x) in outputs.iter_mut().zip(inputs) {
                        *y += short[k] * x;
                    }
                }
            },
        );
    }
    Ok(())
}

/// The product of two polynomials.
pub fn convolve<T: Field>(a: &[T], b: &[T]) -> Result<Vec<T>> {
    let mut out = limits::try_filled(T::zero(), (a.len() + b.len()).saturating_sub(1))?;
    add_convolution(&mut out, 0, a, b)?;
    Ok(out)
}

/// Along one dimension: the sizes of the two operands, and the part of the whole result that is
/// wanted.
#[derive(Clone, Copy)]
pub struct Window {
    pub a: usize,
    pub b: usize,
    pub skip: usize,
    pub len: usize,
}

/// Convolution in any number of dimensions, with a window for each.
pub fn convolve_arrays<T: Field>(a: &[T], b: &[T], windows: &[Window]) -> Result<Vec<T>> {
    let len = windows.iter().try_fold(1usize, |len, window| len.checked_mul(window.len));
    let mut out = limits::try_filled(T::zero(), len.ok_or_else(Error::out_of_memory)?)?;
    // Leading singleton dimensions are skipped, so that the innermost loop is not trivial.
    let trivial = windows.iter().take_while(|window| (window.a, window.b) == (1, 1)).count();
    if !(out.is_empty() || a.is_empty() || b.is_empty()) {
        add_slabs(&mut out, a, b, &windows[trivial.min(windows.len() - 1)..])?;
    }
    Ok(out)
}

fn add_slabs<T: Field>(out: &mut [T], a: &[T], b: &[T], windows: &[Window]) -> Result<()> {
    let [inner @ .., window] = windows else { return Ok(()) };
    if inner.is_empty() {
        return add_convolution(out, window.skip, a, b);
    }
    let a_slab = a.len() / window.a;
    let b_slab = b.len() / window.b;
    for (slab, at) in out.chunks_mut(out.len() / window.len).zip(window.skip..) {
        for k in (at + 1).saturating_sub(window.a)..window.b.min(at + 1) {
            add_slabs(slab, &a[(at - k) * a_slab..][..a_slab], &b[k * b_slab..][..b_slab], inner)?;
        }
    }
    Ok(())
}
