//! What keeps a computation within bounds: fallible allocation, stack depth and Ctrl-C.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use crate::error::{Error, ErrorKind, Result};
use crate::huge_pages;

/// The stack that a program runs on. Only the part that it touches takes memory.
const STACK_BYTES: usize = 256 << 20;
/// Room for the deepest expression that the parser accepts, and for a builtin below it.
const STACK_RESERVE_BYTES: usize = 48 << 20;
/// An array up to this size is tried without asking how much memory there is.
const MODEST_BYTES: usize = 64 << 20;

/// All the memory and swap, and what of it is free now.
fn memory() -> Option<[u64; 2]> {
    let system = System::new_with_specifics(
        RefreshKind::nothing().with_memory(MemoryRefreshKind::everything()),
    )
    .ok()?;
    let mut total = system.total_memory();
    let mut free = system.available_memory();
    if let Some(limits) = system.cgroup_limits() {
        (total, free) =
            (limits.total_memory, free.min(limits.total_memory.saturating_sub(limits.rss)));
    }
    Some([total + system.total_swap(), free + system.free_swap()])
}

/// The system would promise more than it has, and then end the process.
#[cold]
fn has_room_for(bytes: u64) -> bool {
    static TOTAL: LazyLock<u64> = LazyLock::new(|| memory().map_or(u64::MAX, |[total, _]| total));
    // Other systems make more swap when they need it, so what is free there says little.
    let may_crowd = cfg!(target_os = "linux") && bytes > *TOTAL / 16;
    bytes <= *TOTAL && (!may_crowd || memory().is_none_or(|[_, free]| bytes <= free))
}

/// Set by Ctrl-C. Compiled loops read it in place.
pub static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Fails once after Ctrl-C. Every loop that can run for long calls this.
#[inline]
pub fn check_interrupt() -> Result<()> {
    if INTERRUPTED.load(Ordering::Relaxed) {
        INTERRUPTED.store(false, Ordering::Relaxed);
        return Err(Error::new("interrupted").with_kind(ErrorKind::Interrupt));
    }
    Ok(())
}

/// An empty vector with room for `len` elements. All user-sized allocation starts here.
#[inline]
pub fn try_with_capacity<T>(len: usize) -> Result<Vec<T>> {
    if len <= 1024 {
        return Ok(Vec::with_capacity(len));
    }
    let mut items = Vec::new();
    try_reserve(&mut items, len)?;
    Ok(items)
}

/// Makes room for `more` elements, with amortised growth.
#[inline]
pub fn try_reserve<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    if more <= items.capacity() - items.len() {
        return Ok(());
    }
    let bytes = more.saturating_add(items.len()).saturating_mul(size_of::<T>());
    if bytes >= huge_pages::WORTHWHILE_BYTES {
        huge_pages::allow();
    }
    if (bytes > MODEST_BYTES && !has_room_for(bytes as u64)) || items.try_reserve(more).is_err() {
        return Err(Error::out_of_memory());
    }
    Ok(())
}

/// The fallible `vec![fill; len]`.
#[inline]
pub fn try_filled<T: Clone>(fill: T, len: usize) -> Result<Vec<T>> {
    let mut items = try_with_capacity(len)?;
    items.resize(len, fill);
    Ok(items)
}

/// The fallible `collect`.
#[inline]
pub fn try_collect<T>(source: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut items = try_with_capacity(source.len())?;
    items.extend(source);
    Ok(items)
}

/// Runs `work` on a stack that is large enough for [`check_stack`] to guard.
pub fn with_large_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(2 * STACK_RESERVE_BYTES, STACK_BYTES, work)
}

/// Runs one level of a walk over nested data, such as cells in cells, however deep that goes.
pub fn descend<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 8 << 20, work)
}

/// Fails where one more call of user code might not fit on the stack.
#[inline]
pub fn check_stack() -> Result<()> {
    if stacker::remaining_stack().is_some_and(|left| left < STACK_RESERVE_BYTES) {
        return Err(Error::new("out of stack space: calls are nested too deeply")
            .with_id("Octave:recursion-depth"));
    }
    Ok(())
}
