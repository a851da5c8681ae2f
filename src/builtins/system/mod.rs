//! Folders, the names of files, and the machine.

mod files;
mod folders;
mod machine;
mod names;
mod processes;

use std::io;
use std::path::{Path, PathBuf};

use crate::formats::describe;
use crate::runtime::Builtin;
use crate::runtime::prelude::*;

pub const TABLES: &[&[Builtin]] =
    &[files::BUILTINS, folders::BUILTINS, machine::BUILTINS, names::BUILTINS, processes::BUILTINS];

/// A path, with `~` at its start standing for the home folder.
pub fn expand_home(name: &str) -> PathBuf {
    match name
        .strip_prefix('~')
        .filter(|rest| rest.is_empty() || rest.starts_with('/'))
        .zip(std::env::home_dir())
    {
        Some((rest, home)) => format!("{}{rest}", home.display()).into(),
        None => name.into(),
    }
}

fn path_value(path: impl AsRef<Path>) -> Value {
    Value::text(path.as_ref().as_os_str().as_encoded_bytes())
}

fn strings(value: &Value) -> Result<Vec<String>> {
    Ok(value
        .to_strings()
        .ok_or_else(|| value.wrong_type())?
        .iter()
        .map(|text| String::from_utf8_lossy(text).into_owned())
        .collect())
}

/// The file of this name, or else those that it matches as a pattern.
fn matching(pattern: &str) -> Vec<PathBuf> {
    let path = expand_home(pattern);
    if path.symlink_metadata().is_ok() {
        return vec![path];
    }
    // Two stars would mean every level of folders to the matcher, and mean one here.
    let mut text = path.to_string_lossy().into_owned();
    while text.contains("**") {
        text = text.replace("**", "*");
    }
    let is_hidden = |found: &PathBuf| {
        [found, &path].map(|path| {
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        }) == [true, false]
    };
    let found = glob::glob(&text).into_iter().flatten().flatten().filter(|found| !is_hidden(found));
    found
        .map(|found| {
            if text.starts_with("./") && !found.starts_with(".") {
                Path::new(".").join(found)
            } else {
                found
            }
        })
        .collect()
}

/// The results `[ok, message, id]` of a change to files. Without results, a failure is an error.
fn report(cx: &mut Context, outcome: io::Result<()>) -> Result<Vec<Value>> {
    cx.session().path.invalidate();
    Ok(match outcome {
        Err(error) if cx.nargout == 0 => {
            bail!("{}: operation failed: {}", cx.name, describe(&error))
        }
        Ok(()) if cx.nargout == 0 => Vec::new(),
        Err(error) => vec![false.into(), describe(&error).into(), cx.name.into()],
        Ok(()) => vec![true.into(), "".into(), "".into()],
    })
}

/// The results `[value, status, message]` of a question about files.
fn answer(outcome: io::Result<Value>, otherwise: Value) -> Result<(Value, f64, String)> {
    Ok(outcome.map_or_else(
        |error| (otherwise, -1.0, describe(&error)),
        |value| (value, 0.0, String::new()),
    ))
}
