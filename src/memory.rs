//! How much memory there is, and how much address space.

use std::sync::LazyLock;

use sysinfo::{MemoryRefreshKind, Pid, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};

/// The bytes that this process may use.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub total: u64,
    pub free: u64,
}

/// The machine's memory and swap, or the limit of the process's control group.
pub fn allowance() -> Option<Allowance> {
    let wanted = RefreshKind::nothing().with_memory(MemoryRefreshKind::everything());
    let mut system = System::new_with_specifics(wanted).ok()?;
    let own = Pid::from_u32(std::process::id());
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, nothing);
    let group = system.process(own).and_then(|process| process.cgroup_limits());
    Some(match group.filter(|group| group.total_memory < system.total_memory()) {
        // A control group's swap limit is unknown and often zero, so swap is not counted.
        Some(group) => Allowance {
            total: group.total_memory,
            free: system.available_memory().min(group.total_memory.saturating_sub(group.rss)),
        },
        None => Allowance {
            total: system.total_memory() + system.total_swap(),
            free: system.available_memory() + system.free_swap(),
        },
    })
}

/// The total of [`allowance`], which is looked up only once.
pub static TOTAL: LazyLock<u64> = LazyLock::new(|| allowance().map_or(u64::MAX, |all| all.total));

/// Whether `bytes` more can be allocated. Without this check, Linux would overcommit and later kill
/// the process.
#[cold]
pub fn has_room_for(bytes: u64) -> bool {
    // Other systems grow their swap on demand, so their free memory says little.
    let may_crowd = cfg!(target_os = "linux") && bytes > *TOTAL / 16;
    bytes <= *TOTAL && (!may_crowd || allowance().is_none_or(|all| bytes <= all.free))
}

/// A figure in bytes from `/proc/self/status`, which only Linux has.
fn own_status(name: &str) -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix(name))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? << 10)
}

/// The resident set size of the process, on systems where it is cheap to read.
pub fn resident_bytes() -> Option<u64> {
    own_status("VmRSS:")
}

/// The limit that `ulimit -v` has set, if any.
pub fn address_space_limit() -> Option<u64> {
    #[cfg(target_os = "linux")]
    {
        use nix::sys::resource::{RLIM_INFINITY, Resource, getrlimit};

        getrlimit(Resource::RLIMIT_AS).ok().map(|soft| soft.0).filter(|&all| all != RLIM_INFINITY)
    }
    #[cfg(not(target_os = "linux"))]
    None
}

/// The address space that is left under `ulimit -v`.
pub fn free_address_space() -> Option<u64> {
    Some(address_space_limit()?.saturating_sub(own_status("VmSize:")?))
}
