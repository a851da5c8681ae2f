//! Requests to stop running code.
//!
//! Each platform has a flag of its own. A thread-local reference names the flag of the interpreter
//! that the thread is working for, so that numeric code can poll it without being passed it.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

/// The flag that Ctrl-C sets.
static PROCESS_FLAG: AtomicBool = AtomicBool::new(false);
/// Flags are reused and never freed, because compiled code holds their addresses.
static SPARE_FLAGS: Mutex<Vec<&'static AtomicBool>> = Mutex::new(Vec::new());

thread_local! {
    static CURRENT_FLAG: Cell<&'static AtomicBool> = const { Cell::new(&PROCESS_FLAG) };
}

/// The flag of the interpreter that this thread is working for.
#[inline]
pub fn current_flag() -> &'static AtomicBool {
    CURRENT_FLAG.get()
}

/// Runs `work` with `flag` as this thread's [`current_flag`].
pub fn with_flag<T>(flag: &'static AtomicBool, work: impl FnOnce() -> T) -> T {
    struct Restore(&'static AtomicBool);

    impl Drop for Restore {
        fn drop(&mut self) {
            CURRENT_FLAG.set(self.0);
        }
    }

    let _restore = Restore(CURRENT_FLAG.replace(flag));
    work()
}

/// A handle with which any thread can stop the code that an interpreter is running. The default is
/// a new flag, and clones share it.
#[derive(Clone, Debug)]
pub struct Interrupt(Option<Arc<OwnFlag>>);

#[derive(Debug)]
struct OwnFlag(&'static AtomicBool);

impl Drop for OwnFlag {
    fn drop(&mut self) {
        self.0.store(false, Ordering::Relaxed);
        SPARE_FLAGS.lock().unwrap_or_else(PoisonError::into_inner).push(self.0);
    }
}

impl Default for Interrupt {
    fn default() -> Self {
        let spare = SPARE_FLAGS.lock().unwrap_or_else(PoisonError::into_inner).pop();
        Self(Some(Arc::new(OwnFlag(spare.unwrap_or_else(|| Box::leak(Box::default()))))))
    }
}

impl Interrupt {
    /// The handle of the terminal platform, which Ctrl-C uses.
    pub const PROCESS: Self = Self(None);

    /// Asks the running code to stop, or else the next code that runs. Returns whether an earlier
    /// request was still pending.
    pub fn request(&self) -> bool {
        self.flag().swap(true, Ordering::Relaxed)
    }

    /// Whether a request is pending. A platform polls this while it waits for input.
    pub fn is_requested(&self) -> bool {
        self.flag().load(Ordering::Relaxed)
    }

    pub(crate) fn flag(&self) -> &'static AtomicBool {
        self.0.as_ref().map_or(&PROCESS_FLAG, |own| own.0)
    }
}
