//! What the program arranges for its whole process: the allocator, signals and timed flushing.
//! A program that embeds the interpreter makes its own choices about these.

mod allocator;
mod signals;

use std::time::Duration;

pub use allocator::Allocator;
pub use signals::INTERRUPTED_STATUS;

use crate::runtime::flush_all;
use crate::{limits, memory};

/// How long output may wait in a buffer.
const TICK: Duration = Duration::from_millis(200);
/// How often memory is looked at while the process grows.
const QUICK_TICK: Duration = Duration::from_millis(40);
/// The growth of the process after which free memory is looked at again.
const GROWTH_STEP_BYTES: u64 = 16 << 20;
/// More than a process can fill in a quick tick.
const MARGIN_BYTES: u64 = 256 << 20;
const HELPER_STACK_BYTES: usize = 256 << 10;

/// Starts the threads that serve the process. With a prompt, a second Ctrl-C does not end it.
pub fn supervise(has_prompt: bool) {
    signals::handle(has_prompt);
    spawn(monitor);
}

/// Returns whether the system allowed another thread.
fn spawn(work: impl FnOnce() + Send + 'static) -> bool {
    std::thread::Builder::new().stack_size(HELPER_STACK_BYTES).spawn(work).is_ok()
}

fn monitor() {
    let mut checked_size = 0;
    let mut pause = QUICK_TICK;
    loop {
        std::thread::sleep(pause);
        allocator::keep_reserve();
        flush_all();
        let size = memory::resident_bytes().unwrap_or(0);
        checked_size = checked_size.min(size);
        pause = TICK;
        if size > checked_size + GROWTH_STEP_BYTES {
            checked_size = size;
            pause = QUICK_TICK;
            // A small process is not to blame for a full machine, and would free little.
            let share = *memory::TOTAL / 8;
            let is_nearly_out = |all: memory::Allowance| all.free < MARGIN_BYTES.min(share);
            if size > share && memory::allowance().is_some_and(is_nearly_out) {
                limits::report_shortage();
            }
        }
    }
}
