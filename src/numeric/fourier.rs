//! Discrete Fourier transforms of batches of equally long signals. The inverse divides by the
//! length.
//!
//! A real signal gives an exactly conjugate-symmetric spectrum, and the reverse holds too.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};

use num_complex::Complex64;
use realfft::RealFftPlanner;
use rustfft::{FftDirection, FftPlanner};

use super::linalg::Field;
use super::threads;
use crate::error::{Error, Result};
use crate::limits::{check_interrupt, try_filled};

/// From this length on, real data uses a real FFT of half the size. Shorter spectra are often
/// printed, and the complex FFT keeps more of their zeros exact.
const REAL_FFT_MIN_LEN: usize = 256;

/// The number of elements that one task transforms.
const BATCH: usize = 1 << 15;
/// The number of tasks between checks for Ctrl-C.
const TASKS_PER_CHECK: usize = 128;

thread_local! {
    /// The planners cache the twiddle factors of each length that has been used.
    static PLANNER: RefCell<FftPlanner<f64>> = RefCell::new(FftPlanner::new());
    static REAL_PLANNER: RefCell<RealFftPlanner<f64>> = RefCell::new(RealFftPlanner::new());
}

/// Calls `work` with batches of whole signals in `out` and the offset of each batch, in parallel if
/// there is much to do. An `Error` cannot cross threads, so `work` returns `None` for its only
/// failure, which is running out of memory.
fn in_batches<T: Send>(
    out: &mut [T],
    len: usize,
    work: impl Fn(usize, &mut [T]) -> Option<()> + Sync,
) -> Result<()> {
    let size = BATCH.next_multiple_of(len);
    let round = size * TASKS_PER_CHECK;
    let failed = AtomicBool::new(false);
    for (start, part) in (0..).step_by(round).zip(out.chunks_mut(round)) {
        check_interrupt()?;
        threads::for_each_chunk(part, size, part.len() * len.ilog2() as usize, &|k, runs| {
            failed.fetch_or(work(start + k * size, runs).is_none(), Ordering::Relaxed);
        });
    }
    if failed.into_inner() { Err(Error::out_of_memory()) } else { Ok(()) }
}

fn is_symmetric(run: &[Complex64]) -> bool {
    run[0].im == 0.0 && (1..=run.len() / 2).all(|k| run[k] == run[run.len() - k].conj())
}

/// Completes the spectrum of a real signal from its first half, by conjugate symmetry.
fn mirror(run: &mut [Complex64]) {
    let len = run.len();
    run[0].im = 0.0;
    for k in 1..=len / 2 {
        run[len - k] = if 2 * k == len { run[k].re.into() } else { run[k].conj() };
    }
}

/// Whether the polynomial `signal` is zero at every primitive root of unity of this `order`. The
/// test uses only additions: modulo `z^order - 1`, multiplying by `1 - z^(order/p)` for each prime
/// factor `p` of the order cancels the values at all the other roots.
fn vanishes_at_order(signal: &[Complex64], order: usize) -> bool {
    let mut rest: Vec<Complex64> =
        (0..order).map(|k| signal[k..].iter().step_by(order).sum()).collect();
    for prime in
        (2..=order).filter(|&p| order.is_multiple_of(p) && (2..p).all(|q| !p.is_multiple_of(q)))
    {
        rest = (0..order).map(|k| rest[k] - rest[(k + order / prime) % order]).collect();
    }
    rest.iter().all(|&z| z == Complex64::ZERO)
}

/// Sets to zero the bins of `spectrum` that are zero in exact arithmetic. The bins are grouped by
/// the order of their root of unity, one of `orders`, and a group is tested only if its first bin
/// is as small as rounding error.
fn restore_zeros(signal: &[Complex64], spectrum: &mut [Complex64], orders: &[usize]) {
    let noise = 16.0 * f64::EPSILON * signal.iter().map(Complex64::l1_norm).sum::<f64>();
    for &order in orders {
        let step = signal.len() / order;
        if spectrum[step].l1_norm() < noise && vanishes_at_order(signal, order) {
            let is_primitive =
                |k: &usize| !orders.iter().any(|&d| order.is_multiple_of(d) && k.is_multiple_of(d));
            (1..order).filter(is_primitive).for_each(|k| spectrum[k * step] = Complex64::ZERO);
        }
    }
}

/// Whether the length has a prime factor for which rustfft has no mixed-radix step. rustfft may
/// then use a convolution (Rader's or Bluestein's algorithm), which is inaccurate for a signal with
/// a large mean.
fn needs_convolution(mut len: usize) -> bool {
    for factor in 2..=11 {
        while len.is_multiple_of(factor) {
            len /= factor;
        }
    }
    len > 1
}

/// Subtracts the mean from a signal that it dominates. Returns the amount to add back to bin 0.
fn remove_mean<T: Field>(run: &mut [T]) -> T {
    let len = run.len() as f64;
    let mean = run.iter().fold(T::zero(), |sum, &x| sum + x).unscale(len);
    // A signal with a few large elements, such as an impulse, is more accurate if left unchanged.
    let is_spread = || run.iter().all(|x| x.norm1() < 8.0 * mean.norm1());
    if !(mean.is_finite() && is_spread()) {
        return T::zero();
    }
    run.iter_mut().for_each(|x| *x -= mean);
    mean.scale(len)
}

/// Transforms each run of `len` elements in place.
fn transform_runs(data: &mut [Complex64], len: usize, inverse: bool) -> Result<()> {
    let direction = if inverse { FftDirection::Inverse } else { FftDirection::Forward };
    let plan = PLANNER.with_borrow_mut(|planner| planner.plan_fft(len, direction));
    // Lengths that are powers of two give exact zeros anyway, and long spectra are seldom printed.
    let restores_zeros = len < REAL_FFT_MIN_LEN && !len.is_power_of_two();
    let orders: Vec<usize> = if restores_zeros {
        (2..=len).filter(|&d| len.is_multiple_of(d)).collect()
    } else {
        Vec::new()
    };
    let is_centred = needs_convolution(len);
    in_batches(data, len, |_, runs| {
        let mut signal = Vec::new();
        let mut scratch = try_filled(Complex64::ZERO, plan.get_inplace_scratch_len()).ok()?;
        for run in runs.chunks_exact_mut(len) {
            let was_real = run.iter().all(|z| z.im == 0.0);
            let was_symmetric = is_symmetric(run);
            if restores_zeros {
                run.clone_into(&mut signal);
            }
            let constant = is_centred.then(|| remove_mean(run));
            plan.process_with_scratch(run, &mut scratch);
            if let Some(constant) = constant {
                run[0] += constant;
            }
            restore_zeros(&signal, run, &orders);
            if was_real {
                mirror(run);
            }
            if was_symmetric {
                run.iter_mut().for_each(|z| z.im = 0.0);
            }
            if inverse {
                run.iter_mut().for_each(|z| *z /= len as f64);
            }
        }
        Some(())
    })
}

/// Transforms in place along a dimension of `len` elements, which lie `stride` apart.
pub fn transform(data: &mut [Complex64], len: usize, stride: usize, inverse: bool) -> Result<()> {
    if data.is_empty() || len < 2 {
        return Ok(());
    } else if stride == 1 {
        return transform_runs(data, len, inverse);
    }
    // Adjacent signals are gathered together, so that each cache line is read only once.
    let width = (2 * BATCH / len).max(8).min(stride);
    let mut buffer = try_filled(Complex64::ZERO, width * len)?;
    for block in data.chunks_exact_mut(stride * len) {
        for first in (0..stride).step_by(width) {
            let runs = &mut buffer[..width.min(stride - first) * len];
            for (k, slice) in block.chunks_exact(stride).enumerate() {
                runs.chunks_exact_mut(len).zip(&slice[first..]).for_each(|(run, &z)| run[k] = z);
            }
            transform_runs(runs, len, inverse)?;
            for (k, slice) in block.chunks_exact_mut(stride).enumerate() {
                runs.chunks_exact(len).zip(&mut slice[first..]).for_each(|(run, z)| *z = run[k]);
            }
        }
    }
    Ok(())
}

fn suits_real_fft(len: usize) -> bool {
    len >= REAL_FFT_MIN_LEN && len.is_multiple_of(2)
}

/// The forward real FFT of each signal, or `None` if the length is short or odd.
pub fn of_real(data: &[f64], len: usize) -> Result<Option<Vec<Complex64>>> {
    if !suits_real_fft(len) {
        return Ok(None);
    }
    let mut spectra = try_filled(Complex64::ZERO, data.len())?;
    let plan = REAL_PLANNER.with_borrow_mut(|planner| planner.plan_fft_forward(len));
    let is_centred = needs_convolution(len);
    in_batches(&mut spectra, len, |start, runs| {
        // The signal is copied because the plan overwrites its input.
        let mut copy = try_filled(0.0, len).ok()?;
        let mut scratch = try_filled(Complex64::ZERO, plan.get_scratch_len()).ok()?;
        for (run, signal) in runs.chunks_exact_mut(len).zip(data[start..].chunks_exact(len)) {
            copy.copy_from_slice(signal);
            let half = &mut run[..=len / 2];
            let constant = is_centred.then(|| remove_mean(&mut copy));
            plan.process_with_scratch(&mut copy, half, &mut scratch).ok()?;
            if let Some(constant) = constant {
                run[0] += constant;
            }
            mirror(run);
            if (1..len / 2).all(|k| signal[k] == signal[len - k]) {
                run.iter_mut().for_each(|z| z.im = 0.0);
            }
        }
        Some(())
    })?;
    Ok(Some(spectra))
}

/// The inverse real FFT of each spectrum, or `None` if the length is short or odd or a spectrum is
/// not conjugate-symmetric.
pub fn to_real(spectra: &[Complex64], len: usize) -> Result<Option<Vec<f64>>> {
    if !suits_real_fft(len) || !spectra.chunks_exact(len).all(is_symmetric) {
        return Ok(None);
    }
    let mut data = try_filled(0.0, spectra.len())?;
    let plan = REAL_PLANNER.with_borrow_mut(|planner| planner.plan_fft_inverse(len));
    in_batches(&mut data, len, |start, runs| {
        let mut half = try_filled(Complex64::ZERO, len / 2 + 1).ok()?;
        let mut scratch = try_filled(Complex64::ZERO, plan.get_scratch_len()).ok()?;
        for (run, spectrum) in runs.chunks_exact_mut(len).zip(spectra[start..].chunks_exact(len)) {
            half.copy_from_slice(&spectrum[..=len / 2]);
            plan.process_with_scratch(&mut half, run, &mut scratch).ok()?;
            run.iter_mut().for_each(|x| *x /= len as f64);
        }
        Some(())
    })?;
    Ok(Some(data))
}
