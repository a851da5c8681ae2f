//! Dense output: an interpolating polynomial for each step, stored as its values at evenly spaced
//! times.

use crate::error::Result;
use crate::limits::try_reserve;
use crate::numeric::Vector;

/// The degree of the Dormand-Prince interpolant.
const DEGREE: usize = 4;

#[derive(Default)]
pub struct DenseOutput {
    /// Where each step starts and ends.
    spans: Vec<[f64; 2]>,
    /// For each step, the states at `DEGREE + 1` evenly spaced times.
    samples: Vec<f64>,
}

impl DenseOutput {
    pub(super) fn add_step(
        &mut self,
        from: f64,
        to: f64,
        state_at: impl Fn(f64) -> Vector,
    ) -> Result<()> {
        self.spans.push([from, to]);
        for k in 0..=DEGREE {
            let state = state_at(from + (to - from) * k as f64 / DEGREE as f64);
            try_reserve(&mut self.samples, state.len())?;
            self.samples.extend(&state);
        }
        Ok(())
    }

    /// The state and its derivative at `t`, or `None` beyond the last step.
    pub fn at(&self, t: f64) -> Option<[Vector; 2]> {
        let step = self.spans.partition_point(|[from, to]| (t - to) * (to - from) > 0.0);
        let [from, to] = *self.spans.get(step)?;
        let len = self.samples.len() / self.spans.len() / (DEGREE + 1);
        let spacing = (to - from) / DEGREE as f64;
        let s = (t - from) / spacing;
        let mut state = Vector::zeros(len);
        let mut slope = Vector::zeros(len);
        for (k, sample) in
            self.samples[step * (DEGREE + 1) * len..].chunks(len).take(DEGREE + 1).enumerate()
        {
            // The product rule gives the Lagrange basis polynomial and its derivative together.
            let (weight, rate) =
                (0..=DEGREE).filter(|&j| j != k).fold((1.0, 0.0), |(weight, rate), j| {
                    let gap = k as f64 - j as f64;
                    let distance = s - j as f64;
                    (weight * distance / gap, (rate * distance + weight) / gap)
                });
            let sample = Vector::from_column_slice(sample);
            state.axpy(weight, &sample, 1.0);
            slope.axpy(rate / spacing, &sample, 1.0);
        }
        Some([state, slope])
    }
}
