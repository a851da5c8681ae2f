//! `load`.

use std::path::Path;

use super::{about_file, find_file, read_file};
use crate::formats::saved::{self, Variable, portable};
use crate::formats::{decode, table};
use crate::runtime::prelude::*;
use crate::value::Map;

/// The format of a file is seen from its contents, so these only say what is expected.
const FORMAT_OPTIONS: &str = "-force -import -ascii -text -binary -mat -mat-binary -mat4-binary \
                              -hdf5 -4 -6 -7 -v4 -v6 -v7 -v7.3";

builtins!(
    /// `load file`, `load file name ...`, `s = load (file, name, ...)`, `m = load (table)`
    ///
    /// Reads the variables that `save`, MATLAB or SciPy wrote, or those whose names match, into the
    /// workspace or a struct. A text file of numbers gives one matrix, named after the file. The
    /// name is tried with and without `.mat`.
    ///
    /// >> x = 1:3; save data.mat x; clear; load data.mat; disp (x)
    ///    1   2   3
    fn load(cx: &mut Context, args: &[Value]) -> Result<Option<Value>> {
        let mut words = args
            .iter()
            .map(|arg| arg.as_str().map(String::from).ok_or_else(invalid_call))
            .collect::<Result<Vec<_>>>()?;
        words.retain(|word| {
            !FORMAT_OPTIONS.split(' ').any(|option| option.eq_ignore_ascii_case(word))
        });
        let (given, patterns) = words.split_first().ok_or_else(invalid_call)?;
        // MATLAB's `save` adds the extension and Octave's does not, so its scripts name one file in
        // both ways.
        let other = given.strip_suffix(".mat").map_or_else(|| format!("{given}.mat"), String::from);
        let file = if find_file(cx, given).is_none() && find_file(cx, &other).is_some() {
            &other
        } else {
            given
        };
        let mut bytes = read_file(cx, file, || err!("load: unable to find file {given}"))?;
        if saved::is_gzip(&bytes) {
            bytes = saved::gunzip(&bytes).map_err(about_file("load", file))?;
        }
        let Some(mut contents) = saved::read(&bytes).map_err(about_file("load", file))? else {
            if file.len() < given.len() {
                bail!("load: unable to find file {given}");
            }
            let matrix = read_table(cx, file, &bytes)?;
            if cx.nargout == 0 {
                cx.set_variable(&name_for(file), matrix.clone());
            }
            return Ok((cx.nargout > 0).then_some(matrix));
        };
        drop(bytes);
        contents.variables.retain(|variable| {
            patterns.is_empty()
                || patterns.iter().any(|pattern| super::save::matches(pattern, &variable.name))
        });
        if contents.variables.is_empty() && !patterns.is_empty() {
            bail!("load: empty name keyword or no data found in file '{file}'");
        }
        if let Some(class) = contents.unread_classes.first() {
            cx.warn(
                "mini-octave:load-object",
                &format!(
                    "load: '{file}': MATLAB's {class} objects cannot be read, and are left as []"
                ),
            )?;
        }
        for variable in &mut contents.variables {
            variable.value =
                portable::unpack(&variable.value, &mut |stand_in| revive(cx, stand_in))
                    .map_err(about_file("load", file))?;
        }
        if cx.nargout > 0 {
            return Ok(Some(Value::record(
                contents.variables.into_iter().map(|variable| (variable.name, variable.value)),
            )));
        }
        for Variable { name, value, is_global } in contents.variables {
            if is_global {
                cx.clear_variable(&name);
                cx.declare_global(&name);
            }
            cx.set_variable(&name, value);
        }
        Ok(None)
    }

    /// `open file`, `s = open (file)`
    ///
    /// Loads a `.mat` file, opens a `.fig` file as a figure, and gives any other file to `edit`.
    ///
    /// >> x = 7; save data.mat x; disp (open ("data.mat").x)
    /// 7
    fn open(cx: &mut Context, file: String) -> Result<Vec<Value>> {
        let opener = match Path::new(&file.to_lowercase())
            .extension()
            .and_then(|extension| extension.to_str())
        {
            Some("mat") => "load",
            Some("fig") => "openfig",
            _ => "edit",
        };
        let wanted = cx.nargout;
        cx.call(&opener.into(), &[file.into()], wanted).map(Vec::from_iter)
    }
);

fn read_table(cx: &mut Context, file: &str, bytes: &[u8]) -> Result<Value> {
    let unknown = || err!("load: unable to determine file format of '{file}'");
    if crate::formats::workbook::is_workbook(bytes) {
        return Err(
            unknown().with_hint("it looks like a workbook, which readmatrix and xlsread read")
        );
    }
    let text = table::with_plain_separators(decode(bytes, cx.session().encoding));
    if text.trim_end_matches('\0').contains('\0') {
        return Err(unknown());
    }
    let options = table::Options { separator: None, skipped_lines: 0, gaps: table::Gaps::Refuse };
    Some(table::read(&text, &options).map_err(about_file("load", file))?.numbers)
        .filter(|numbers| !numbers.is_empty())
        .ok_or_else(unknown)
}

/// The name of the variable that a table is loaded into.
fn name_for(file: &str) -> String {
    let stem = Path::new(file).file_stem().unwrap_or_default().as_encoded_bytes();
    let name: String = stem
        .iter()
        .map(|&byte| if byte.is_ascii_alphanumeric() { char::from(byte) } else { '_' })
        .collect();
    if crate::syntax::is_identifier(&name) { name } else { format!("X{name}") }
}

/// The function handle, map or object that a struct stands for.
fn revive(cx: &mut Context, stand_in: Value) -> Result<Value> {
    let damaged = || err!("a saved function or object is damaged");
    let (class, main, parts) = portable::parts(&stand_in).ok_or_else(damaged)?;
    match (class.as_str(), parts) {
        (portable::HANDLE, Value::Struct(captures)) if captures.numel() == 1 => {
            let captures: Vec<_> =
                captures.entries().map(|(name, value)| (name.clone(), value.clone())).collect();
            cx.make_handle(&main.as_str().ok_or_else(damaged)?, &captures)
        }
        (portable::INLINE, Value::Char(..)) => {
            let text = parts.as_str().unwrap_or_default();
            let names = text
                .trim_start_matches("@(")
                .split(')')
                .next()
                .unwrap_or_default()
                .split(", ")
                .map(Value::from);
            cx.call_named("inline", &Vec::from_iter([main.clone()].into_iter().chain(names)))
        }
        (portable::MAP, Value::Cell(lists)) => {
            let types = main.to_strings().unwrap_or_default();
            let class = |k: usize| Class::from_name(&String::from_utf8_lossy(types.get(k)?));
            let [Value::Cell(keys), Value::Cell(values)] = &lists[..] else {
                return Err(damaged());
            };
            let map = Map::new(
                class(0).filter(|class| class.is_arithmetic()).ok_or_else(damaged)?,
                class(1),
            );
            keys.iter()
                .zip(values.iter())
                .try_for_each(|(key, value)| map.insert(key, value.clone()))?;
            Ok(Value::Map(map.into()))
        }
        (portable::OBJECTS, Value::Cell(objects))
            if objects.iter().all(|object| matches!(object, Value::Object(_))) =>
        {
            Ok(Value::Objects(objects.clone()))
        }
        (_, Value::Struct(properties)) if properties.numel() == 1 => {
            revive_object(cx, &class, properties)
        }
        _ => Ok(parts.clone()),
    }
}

/// Only a class may be called here: a file must not choose which function runs.
fn revive_object(cx: &mut Context, class: &str, properties: &Struct) -> Result<Value> {
    let is_class = cx
        .describe(&class.into())?
        .is_some_and(|info| matches!(info.kind, crate::runtime::FunctionKind::Class(_)));
    let Some(Ok(Value::Object(object))) = is_class.then(|| cx.call_named(class, &[])) else {
        cx.warn(
            "mini-octave:load-object",
            &format!(
                "load: '{}' cannot be made without arguments, so its properties are loaded as a \
                 struct",
                class.escape_debug()
            ),
        )?;
        return Ok(properties.clone().into());
    };
    for (name, value) in properties.entries() {
        object.properties.borrow_mut().set(name.clone(), value.clone());
    }
    Ok(Value::Object(object))
}
