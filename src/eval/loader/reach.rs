//! Whether any code that the program could reach looks at the variables of a calling function.
//!
//! A variable may only move into a call if nothing below that call can ask for it. Files load on
//! first use, so those that have not run yet are searched too, by the words in their text.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::path_index::PathIndex;
use crate::runtime::{Registry, Session};

#[derive(Default)]
pub struct Reach {
    /// Every identifier in the code so far, also in its strings, which `feval` may call.
    words: FxHashSet<Box<[u8]>>,
    searched: FxHashSet<PathBuf>,
    /// The generation of the load path at the last search, unless words have been added since.
    searched_at: Option<u64>,
    sees_callers: bool,
}

impl Reach {
    pub fn add_code(&mut self, text: &[u8]) {
        if self.sees_callers {
            return;
        }
        for word in text.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_') {
            if word.first().is_some_and(|first| !first.is_ascii_digit())
                && !self.words.contains(word)
            {
                self.words.insert(word.into());
                self.searched_at = None;
            }
        }
    }

    pub fn sees_callers(
        &mut self,
        session: &Session,
        registry: &Registry,
        index: &mut PathIndex,
    ) -> bool {
        while !self.sees_callers && self.searched_at != Some(session.path.generation()) {
            self.searched_at = Some(session.path.generation());
            self.sees_callers = registry
                .caller_inspectors()
                .iter()
                .any(|name| self.words.contains(name.as_bytes()));
            let roots = session.path.folders().flat_map(|root| [root.into(), root.join("private")]);
            for root in roots.collect::<Vec<PathBuf>>() {
                for path in index.entries(&root, |name| self.is_named(name)) {
                    self.search(&path);
                }
            }
        }
        self.sees_callers
    }

    /// Whether the code names this file, class folder or package folder.
    fn is_named(&self, entry: &[u8]) -> bool {
        matches!(entry, [b'@' | b'+', name @ ..] | [name @ .., b'.', b'm'] if self.words.contains(name))
    }

    fn search(&mut self, path: &Path) {
        if self.sees_callers || !self.searched.insert(path.to_owned()) {
            return;
        }
        if path.extension().is_some_and(|extension| extension == "m") {
            self.add_code(&std::fs::read(path).unwrap_or_default());
        }
        for entry in path.read_dir().into_iter().flatten().flatten() {
            // A link could lead back to its own folder.
            if !entry.file_type().is_ok_and(|kind| kind.is_symlink() && entry.path().is_dir()) {
                self.search(&entry.path());
            }
        }
    }
}
