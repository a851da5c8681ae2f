//! Reading whole files as text, and replacing them safely.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use encoding_rs::Encoding;

use crate::error::{Result, err};

/// The system's words for an error, without its number.
pub fn describe(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_owned()
}

/// Text in `encoding`, unless a byte-order mark names another.
pub fn decode<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> Cow<'a, str> {
    encoding.decode(bytes).0
}

/// Writes a file whole. An old file of that name stays as it was unless all of the new one is
/// written.
pub fn replace_file(caller: &str, path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    let path = path.as_ref();
    replace(path, bytes).map_err(|error| {
        err!("{caller}: unable to write '{}': {}", path.display(), describe(&error))
    })
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe cannot be swapped for a file.
        return fs::write(path, bytes);
    }
    if old.is_some() {
        // Renaming would get round a file's write protection.
        File::options().append(true).open(path)?;
    }
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder =
        target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let draft = tempfile::Builder::new()
        .prefix(".saving-")
        .make_in(folder, |path| File::create_new(path))?;
    draft.as_file().write_all(bytes)?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
        draft.as_file().sync_data()?;
    }
    draft.persist(target).map(drop).map_err(|failure| failure.error)
}
