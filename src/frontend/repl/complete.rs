//! Tab completion of names and files, and signature hints, for the line editor.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use unicode_width::UnicodeWidthStr;

use super::scan::{Kind, is_name_part, tokens};
use crate::builtins::session::{function_files, signature};
use crate::runtime::{Builtin, Host};
use crate::syntax::KEYWORDS;
use crate::value::Value;

/// The commands whose arguments in command syntax are file names.
const FILE_COMMANDS: &[&str] = &[
    "load", "save", "cd", "ls", "dir", "run", "source", "addpath", "rmpath", "delete", "diary",
    "mkdir", "print", "edit",
];

enum Function {
    Builtin(&'static Builtin),
    File(PathBuf),
    /// Any other function, with its signature if that is known.
    Other(Option<String>),
}

/// A snapshot of the names visible at one prompt. It holds references to the variables' values, so
/// it must be dropped before any code runs, or writes to them would copy.
#[derive(Default)]
pub struct Names {
    variables: BTreeMap<String, Value>,
    functions: BTreeMap<String, Function>,
}

impl Names {
    pub fn of(host: &mut dyn Host) -> Self {
        let mut functions = BTreeMap::new();
        functions.extend(
            host.registry()
                .iter()
                .map(|(name, builtin)| (name.to_owned(), Function::Builtin(builtin))),
        );
        functions.extend(
            host.registry()
                .class_sources()
                .map(|(name, _)| (name.to_owned(), Function::Other(None))),
        );
        functions.extend(
            function_files(&host.session().path)
                .into_iter()
                .map(|(name, file)| (name, Function::File(file))),
        );
        for name in host.defined_functions() {
            let place =
                host.describe(&Value::from(&*name)).ok().flatten().and_then(|info| info.definition);
            let form = place.and_then(|place| signature(&place.source.text[place.span.range()]));
            functions.insert(name.to_string(), Function::Other(form));
        }
        let named = host
            .variable_names()
            .into_iter()
            .filter_map(|name| Some((name.to_string(), host.variable(&name)?)));
        Self { variables: named.collect(), functions }
    }

    /// Completes the name at the end of `before`. Returns where that name starts, and the
    /// candidates.
    pub fn completions(&self, before: &str) -> (usize, Vec<String>) {
        let start = before.trim_end_matches(is_name_part).len();
        let fields = before[..start].strip_suffix('.').and_then(|owner| self.fields(owner));
        let names = fields.unwrap_or_else(|| {
            let all = self
                .variables
                .keys()
                .chain(self.functions.keys())
                .map(String::as_str)
                .chain(KEYWORDS.iter().copied());
            all.map(str::to_owned).collect()
        });
        let is_offered =
            |name: &String| name.starts_with(&before[start..]) && !name.starts_with("__");
        (start, names.into_iter().filter(is_offered).collect())
    }

    /// The fields of the struct that `text` ends with, as in `a.b(2).c`.
    fn fields(&self, text: &str) -> Option<BTreeSet<String>> {
        let mut path = Vec::new();
        let mut depth = 0usize;
        for (kind, range) in tokens(text).into_iter().rev() {
            match kind {
                Kind::Close => depth += 1,
                Kind::Open => depth = depth.checked_sub(1)?,
                Kind::Name if depth == 0 => {
                    path.push(&text[range.clone()]);
                    if !text[..range.start].ends_with('.') {
                        break;
                    }
                }
                _ if depth == 0 && &text[range] != "." => return None,
                _ => {}
            }
        }
        let mut structure = self.variables.get(path.pop()?)?.as_struct()?;
        while let Some(field) = path.pop() {
            structure = structure.records().first()?[structure.position(field)?].as_struct()?;
        }
        Some(structure.fields().iter().map(|name| name.to_string()).collect())
    }

    /// The calling form of the innermost call that is open at the end of `text`.
    pub fn calling_form(&self, text: &str) -> Option<String> {
        let mut calls = Vec::new();
        let mut last_name = None;
        for (kind, range) in tokens(text) {
            let token = &text[range.clone()];
            match kind {
                Kind::Open => calls.push((last_name.filter(|_| token == "("), 0)),
                Kind::Close => drop(calls.pop()),
                Kind::Other if let (",", Some((_, commas))) = (token, calls.last_mut()) => {
                    *commas += 1
                }
                _ => {}
            }
            last_name =
                (kind == Kind::Name && !text[..range.start].ends_with('.')).then_some(token);
        }
        calls.into_iter().rev().find_map(|(name, commas)| self.form_of(name?, commas))
    }

    fn form_of(&self, name: &str, commas: usize) -> Option<String> {
        match self.functions.get(name).filter(|_| !self.variables.contains_key(name))? {
            Function::Builtin(builtin) => {
                let forms = builtin.forms_of(name);
                let has_room = |form: &&&str| {
                    form.split_once('(')
                        .is_some_and(|(_, list)| list.matches(',').count() >= commas)
                };
                forms.iter().find(has_room).or(forms.last()).map(|&form| form.to_owned())
            }
            Function::File(path) => signature(&String::from_utf8_lossy(&std::fs::read(path).ok()?)),
            Function::Other(form) => form.clone(),
        }
    }
}

/// Where the file name at the end of `before` starts, if there is one: an unclosed string, or a
/// word after a command such as `load`.
pub fn file_name_start(before: &str) -> Option<usize> {
    if let Some((Kind::Text(false), range)) = tokens(before).pop() {
        return Some(range.start + 1);
    }
    let (command, words) = before.rsplit(['\n', ';']).next()?.trim_start().split_once(' ')?;
    let is_command =
        FILE_COMMANDS.contains(&command) && !words.trim_start().starts_with(['(', '=']);
    is_command.then(|| before.trim_end_matches(|c| c != ' ').len())
}

/// Completes the path that begins at `start`. Returns where its last component starts, and the
/// matching files and folders.
pub fn file_completions(before: &str, start: usize) -> (usize, Vec<String>) {
    let typed = &before[start..];
    let (folder, stem) = typed.split_at(typed.rfind('/').map_or(0, |slash| slash + 1));
    let entries = PathBuf::from(".")
        .join(crate::formats::expand_home(folder))
        .read_dir()
        .into_iter()
        .flatten()
        .flatten();
    let names = entries.filter_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        let is_shown =
            !name.contains(char::is_control) && (!name.starts_with('.') || !stem.is_empty());
        (is_shown && name.starts_with(stem))
            .then(|| if entry.path().is_dir() { name + "/" } else { name })
    });
    (start + folder.len(), names.collect::<BTreeSet<_>>().into_iter().collect())
}

/// Lays out completion candidates in columns, on at most `rows` lines, plus a line that counts the
/// rest.
pub fn listing(choices: &[String], columns: usize, rows: usize) -> String {
    let width = choices.iter().map(|choice| choice.width() + 2).max().unwrap_or(1);
    let across = (columns.saturating_sub(1) / width).max(1);
    let mut text = String::new();
    for row in choices.chunks(across).take(rows) {
        let padded: String =
            row.iter().map(|choice| choice.clone() + &" ".repeat(width - choice.width())).collect();
        text += &format!("\n{}", padded.trim_end());
    }
    match choices.len().saturating_sub(across * rows) {
        0 => text,
        rest => format!("{text}\nand {rest} more"),
    }
}
