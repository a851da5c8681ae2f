//! Which encoding the files of a folder are in.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::Session;
use crate::error::{Result, err};
use crate::formats::{Encoding, decode};

/// The file in which a folder names its encoding, in a line such as `encoding=GBK`.
const FOLDER_SETTINGS: &str = ".oct-config";

/// The encodings that `dir_encoding` has assigned to folders.
#[derive(Default)]
struct FolderEncodings(FxHashMap<PathBuf, Encoding>);

fn canonical_name(folder: &Path) -> PathBuf {
    Path::new(".").join(folder).canonicalize().unwrap_or_else(|_| folder.to_owned())
}

impl Session {
    /// The encoding of a file that has no byte-order mark.
    pub fn encoding_of(&mut self, file: &Path) -> Result<Encoding> {
        self.folder_encoding(file.parent().unwrap_or(file))
    }

    /// A folder's encoding: the one set by `dir_encoding`, else the one in its `.oct-config`, else
    /// the session's.
    pub fn folder_encoding(&mut self, folder: &Path) -> Result<Encoding> {
        let folder = &self.path.base_folder().join(folder);
        let set = &self.state::<FolderEncodings>().0;
        if !set.is_empty()
            && let Some(&encoding) = set.get(&canonical_name(folder))
        {
            return Ok(encoding);
        }
        let path = folder.join(FOLDER_SETTINGS);
        let settings = std::fs::read(&path).unwrap_or_default();
        let settings = decode(&settings, Encoding::UTF_8);
        let mut entries = settings.lines().filter_map(|line| line.split_once(['=', ':']));
        match entries.find(|(key, _)| key.trim().eq_ignore_ascii_case("encoding")) {
            Some((_, name)) => Encoding::named(name).ok_or_else(|| {
                err!("'{}' names the unknown encoding '{}'", path.display(), name.escape_debug())
            }),
            None => Ok(self.encoding),
        }
    }

    /// Sets the encoding of a folder, or with `None` forgets what was set.
    pub fn set_folder_encoding(&mut self, folder: &Path, encoding: Option<Encoding>) {
        let folder = &self.path.base_folder().join(folder);
        let set = &mut self.state::<FolderEncodings>().0;
        match encoding {
            Some(encoding) => set.insert(canonical_name(folder), encoding),
            None => set.remove(&canonical_name(folder)),
        };
    }
}
