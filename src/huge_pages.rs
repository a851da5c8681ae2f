//! Transparent huge pages make large arrays much faster, but zeroing one can take longer than a
//! short script runs. So the program disables them until it makes its first large array.

use std::sync::atomic::{AtomicBool, Ordering};

/// The array size from which huge pages pay off.
pub const WORTHWHILE_BYTES: usize = 1 << 20;

static ARE_DEFERRED: AtomicBool = AtomicBool::new(false);

/// Disables huge pages for now. The setting is process-wide, so a program that embeds the
/// interpreter should not call this.
pub fn defer() {
    #[cfg(target_os = "linux")]
    if nix::sys::prctl::get_thp_disable() == Ok(false) {
        ARE_DEFERRED.store(nix::sys::prctl::set_thp_disable(true).is_ok(), Ordering::Relaxed);
    }
}

/// Enables huge pages again. Also call this before starting a child process, which would inherit
/// the setting.
pub fn allow() {
    if ARE_DEFERRED.swap(false, Ordering::Relaxed) {
        #[cfg(target_os = "linux")]
        nix::sys::prctl::set_thp_disable(false).ok();
    }
}
