//! The home folder in the names of files.

use std::cell::RefCell;
use std::path::PathBuf;

thread_local! {
    /// The value that a script has given `HOME`. The process's own environment is never changed.
    static HOME: RefCell<Option<PathBuf>> = const { RefCell::new(None) };
}

/// Makes `~` stand for this folder. `None` restores the user's real home folder.
pub fn set_home(folder: Option<PathBuf>) {
    HOME.set(folder);
}

/// A path, with `~` at its start standing for the home folder.
pub fn expand_home(name: &str) -> PathBuf {
    let expanded = || {
        let rest = name.strip_prefix('~')?;
        (rest.is_empty() || rest.starts_with(std::path::is_separator)).then_some(())?;
        let mut path = HOME.with_borrow(Clone::clone).or_else(std::env::home_dir)?.into_os_string();
        path.push(rest);
        Some(path.into())
    };
    expanded().unwrap_or_else(|| name.into())
}
