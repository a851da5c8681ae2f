//! Where functions, scripts and data are looked for.

use std::path::{Path, PathBuf};

#[derive(Debug, Default)]
pub struct LoadPath {
    script_folder: Option<PathBuf>,
    added: Vec<PathBuf>,
    generation: u64,
}

impl LoadPath {
    /// The current folder, then the running script's, then those added to the path.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(Path::new(""))
            .chain(self.script_folder.iter().chain(&self.added).map(PathBuf::as_path))
    }

    /// The first file of this name, which may hold folders, in the [`folders`](Self::folders).
    pub fn find_file(&self, name: impl AsRef<Path>) -> Option<PathBuf> {
        let name = name.as_ref();
        let name = name.to_str().map_or_else(|| name.to_owned(), crate::formats::expand_home);
        self.folders().map(|folder| folder.join(&name)).find(|path| path.is_file())
    }

    pub fn added(&self) -> &[PathBuf] {
        &self.added
    }

    pub fn added_mut(&mut self) -> &mut Vec<PathBuf> {
        self.invalidate();
        &mut self.added
    }

    /// Returns the folder that it replaces.
    pub fn set_script_folder(&mut self, folder: Option<PathBuf>) -> Option<PathBuf> {
        self.invalidate();
        std::mem::replace(&mut self.script_folder, folder)
    }

    /// Says that a name may now stand for another function, as after `cd` or a change to a `.m`
    /// file.
    pub fn invalidate(&mut self) {
        self.generation += 1;
    }

    /// What was looked up under another generation must be looked up again.
    #[inline]
    pub fn generation(&self) -> u64 {
        self.generation
    }
}
