//! The time spent in each function, while `profile` is on.

use std::time::{Duration, Instant};

use indexmap::IndexMap;

#[derive(Clone, Copy, Debug, Default)]
pub struct FunctionTime {
    pub calls: usize,
    /// Without the time of the functions that it called.
    pub own_time: Duration,
}

#[derive(Debug, Default)]
pub struct Profile {
    pub is_on: bool,
    /// In the order of their first calls.
    pub functions: IndexMap<String, FunctionTime>,
    /// The running functions, outermost first: each one's place in `functions`, and since when its
    /// clock has run.
    running: Vec<(usize, Instant)>,
}

impl Profile {
    pub fn enter(&mut self, name: &str) {
        let now = self.charge_running();
        let entry = self.functions.entry(name.to_owned());
        self.running.push((entry.index(), now));
        entry.or_default().calls += 1;
    }

    pub fn leave(&mut self) {
        let now = self.charge_running();
        self.running.pop();
        if let Some((_, since)) = self.running.last_mut() {
            *since = now;
        }
    }

    pub fn clear(&mut self) {
        *self = Self { is_on: self.is_on, ..Self::default() };
    }

    fn charge_running(&mut self) -> Instant {
        let now = Instant::now();
        if let Some(&(place, since)) = self.running.last() {
            self.functions[place].own_time += now - since;
        }
        now
    }
}
