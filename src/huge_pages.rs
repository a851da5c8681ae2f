//! Huge pages make large arrays much faster, but clearing each one can take longer than a short
//! script runs. So the program does without them until it makes its first large array.

use std::sync::atomic::{AtomicBool, Ordering};

/// The size of an array from which they pay.
pub const WORTHWHILE_BYTES: usize = 1 << 20;

static ARE_DEFERRED: AtomicBool = AtomicBool::new(false);

/// The setting is the whole process's, so this is not for a program that embeds the interpreter.
pub fn defer() {
    #[cfg(target_os = "linux")]
    if nix::sys::prctl::get_thp_disable() == Ok(false) {
        ARE_DEFERRED.store(nix::sys::prctl::set_thp_disable(true).is_ok(), Ordering::Relaxed);
    }
}

/// Also to be called before a command starts, since that would inherit the setting.
pub fn allow() {
    if ARE_DEFERRED.swap(false, Ordering::Relaxed) {
        #[cfg(target_os = "linux")]
        nix::sys::prctl::set_thp_disable(false).ok();
    }
}
