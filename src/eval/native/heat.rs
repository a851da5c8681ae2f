//! When compiling pays. Work is counted in trips of a small loop, about 100 ns each in the
//! tree-walker.

use std::cell::Cell;

use super::{JitMode, LoopCache, NativeTier, Root};

/// About as long as a compilation takes.
const COMPILING_WORK: u64 = 6000;
/// Going into compiled code and back.
pub const ENTRY_WORK: u64 = 3;
/// The work after which a loop shows what is to come.
const HOT_WORK: u64 = 600;
/// A loop that is started very often waits this long, so that the one around it comes first.
const PATIENT_WORK: u64 = 20_000;
/// A loop that is known to be long runs only until its variables have their types.
const SETTLING_WORK: u64 = 100;

/// How much a piece of code has run, and how much more it must before this tier looks at it again.
#[derive(Default)]
pub struct Heat {
    pub(super) work: Cell<u64>,
    threshold: Cell<u64>,
    compilations: Cell<u32>,
}

impl Heat {
    /// Adds work, and returns whether this tier is to be asked.
    #[inline]
    pub fn add(&self, work: u64) -> bool {
        self.work.set(self.work.get() + work);
        self.work.get() >= self.threshold.get()
    }

    /// Whether to compile now. Each compilation of the same code waits four times as long as the
    /// one before.
    pub(super) fn is_due(&self, mode: JitMode, first_threshold: u64) -> bool {
        let backoff = 4u64.saturating_pow(self.compilations.get());
        let threshold = match mode {
            JitMode::Auto => first_threshold.saturating_mul(backoff),
            JitMode::Always => backoff / 16,
            JitMode::Off => u64::MAX,
        };
        let is_due = self.work.get() >= threshold;
        self.threshold.set(if is_due { 0 } else { threshold });
        if is_due {
            self.work.set(0);
            self.compilations.set(self.compilations.get() + 1);
        }
        is_due
    }
}

impl Root<'_> {
    /// A `while` is taken to be long.
    fn likely_trips(self) -> u64 {
        if let Self::For(_, trips) = self { trips.count().max(1) as u64 } else { COMPILING_WORK }
    }
}

impl NativeTier {
    /// An operation that makes an array takes as long as a few trips on scalars.
    #[inline]
    pub fn note_boxed_work(&mut self) {
        self.work += 2;
    }

    /// Notes the start of a loop, and gives what `planned_trips` is to be again after it.
    #[inline]
    pub fn start_loop(&mut self, cache: &LoopCache, root: Root) -> u64 {
        cache.runs.set(cache.runs.get() + 1);
        let planned = self.planned_trips.max(1).saturating_mul(root.likely_trips());
        std::mem::replace(&mut self.planned_trips, planned)
    }

    /// The work after which to compile the innermost running loop, which is at the trip with this
    /// `position`.
    pub(super) fn loop_threshold(&self, cache: &LoopCache, root: Root, position: usize) -> u64 {
        let trips = root.likely_trips();
        let work = cache.heat.work.get();
        let done = cache
            .runs
            .get()
            .saturating_sub(1)
            .saturating_mul(trips)
            .saturating_add(position as u64);
        let work_left = work.saturating_mul(self.planned_trips.saturating_sub(done)) / done.max(1);
        match root {
            Root::For(..) if trips - position as u64 >= PATIENT_WORK => SETTLING_WORK,
            _ if self.planned_trips / trips >= COMPILING_WORK / ENTRY_WORK => PATIENT_WORK,
            Root::For(..) if work >= HOT_WORK && work_left < COMPILING_WORK => COMPILING_WORK,
            _ => HOT_WORK,
        }
    }
}
