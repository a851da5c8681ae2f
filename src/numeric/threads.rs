//! The one pool of threads, shared with faer, which starts when work first needs it.

use std::num::NonZero;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::ThreadPoolBuilder;

static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));
static LIMIT: AtomicUsize = AtomicUsize::new(usize::MAX);

/// The size of the pool. The interpreter's own thread is one of its workers, so that it works while it waits.
static POOL_SIZE: LazyLock<usize> = LazyLock::new(|| {
    match ThreadPoolBuilder::new().num_threads(*CORES).use_current_thread().build_global() {
        Ok(()) => *CORES,
        // The system refused the threads.
        Err(error) if std::error::Error::source(&error).is_some() => 1,
        // A program that embeds the interpreter has its own pool.
        Err(_) => rayon::current_num_threads(),
    }
});

/// The most threads that work may be shared among.
pub fn limit() -> usize {
    LIMIT.load(Ordering::Relaxed).min(*CORES)
}

/// `None` allows one thread a core.
pub fn set_limit(threads: Option<NonZero<usize>>) {
    LIMIT.store(threads.map_or(usize::MAX, NonZero::get), Ordering::Relaxed);
}

/// The number of parts to split large work into. The pool is running when this is more than 1.
pub fn available() -> usize {
    if limit() > 1 { limit().min(*POOL_SIZE) } else { 1 }
}

/// The fewest of `tasks` that one thread takes: enough to keep a lowered limit, and else few, for balance.
pub fn least_share(tasks: usize) -> usize {
    (tasks / if limit() < *CORES { limit() } else { 8 * limit() }).max(1)
}
