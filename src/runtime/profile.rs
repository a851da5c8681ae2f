//! The time spent in each function, while `profile` is on.

use std::time::{Duration, Instant};

use indexmap::IndexMap;

#[derive(Clone, Copy, Debug, Default)]
pub struct FunctionTime {
    pub calls: usize,
    /// Self time, which excludes the functions that this one called.
    pub own_time: Duration,
}

#[derive(Debug, Default)]
pub struct Profile {
    pub is_on: bool,
    /// The profiled functions, in the order of their first calls.
    pub functions: IndexMap<String, FunctionTime>,
    /// The call stack, outermost first: each function's index in `functions`, and when its timer
    /// last started.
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
