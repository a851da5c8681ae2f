//! Fuzzes the reader that `READER` names:
//!
//! ```text
//! READER=parser cargo fuzz run --fuzz-dir .ci/fuzz --sanitizer none readers CORPUS \
//!     -- -max_total_time=600
//! ```
//!
//! An input that finds a fault goes to `findings/READER-NAME`, which `cargo test` replays.

#![no_main]

#[path = "../integration/readers/mod.rs"]
mod readers;

use std::sync::LazyLock;

static READER: LazyLock<readers::Reader> = LazyLock::new(|| {
    readers::named(&std::env::var("READER").unwrap_or_default()).expect("READER names a reader")
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| READER(input));
