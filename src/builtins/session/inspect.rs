//! Introspection: `whos`, `which` and `type`.

use crate::builtins::language::{Selected, sizeof, words};
use crate::runtime::prelude::*;
use crate::runtime::{FunctionInfo, FunctionKind};

struct Variable {
    name: String,
    value: Value,
    bytes: usize,
    is_global: bool,
}

impl Variable {
    fn record(&self, scope: &str) -> Vec<Value> {
        let Self { name, value, bytes, is_global } = self;
        let size = Array::row(value.shape().iter().map(|&len| len as f64).collect());
        let nesting = Value::record([("function", scope.into()), ("level", 1.0.into())]);
        let described =
            [name.as_str().into(), size.into(), (*bytes).into(), value.class_name().into()];
        let flags = [*is_global, value.is_sparse(), value.is_complex()].map(Value::from);
        described.into_iter().chain(flags).chain([nesting]).collect()
    }

    fn line(&self, name_width: usize) -> String {
        let Self { name, value, bytes, is_global } = self;
        let complex = if value.is_complex() { 'c' } else { ' ' };
        let global = if *is_global { 'g' } else { ' ' };
        let size = value.shape().to_string();
        let (rows, rest) = size.split_once('x').unwrap_or_default();
        format!(
            "  {complex}  {global}   {name:<name_width$} {rows:>6}x{rest:<14}  {bytes:>12}  {}\n",
            value.class_name()
        )
    }
}

fn listing(variables: &[Variable], scope: &str) -> String {
    let width = variables.iter().map(|variable| variable.name.len()).fold(6, usize::max);
    let heading = |[attr, name, size, bytes, class]: [&str; 5]| {
        format!("  {attr}   {name:<width$} {size:>9} {bytes:>25}  {class}\n")
    };
    let counted =
        |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let total =
        |part: fn(&Variable) -> usize| variables.iter().map(part).fold(0, usize::saturating_add);
    format!(
        "variables in scope: {scope}\n\n{}{}{}\nTotal is {} using {}\n\n",
        heading(["Attr", "Name", "Size", "Bytes", "Class"]),
        heading(["====", "====", "====", "=====", "===== "]),
        variables.iter().map(|variable| variable.line(width)).collect::<String>(),
        counted(total(|variable| variable.value.numel()), "element"),
        counted(total(|variable| variable.bytes), "byte"),
    )
}

fn file_of(info: &FunctionInfo) -> Option<String> {
    Some(info.definition.as_ref()?.source.path.as_ref()?.display().to_string())
}

/// A sentence that says where a function is from.
pub fn origin(name: &str, info: &FunctionInfo) -> String {
    match (&info.kind, file_of(info)) {
        (FunctionKind::Builtin(_), _) => format!("'{name}' is a built-in function"),
        (FunctionKind::Class(_), None) => format!("'{name}' is a built-in class"),
        (_, None) => format!("'{name}' is a command-line function"),
        (FunctionKind::Script, Some(file)) => format!("'{name}' is a script from the file {file}"),
        (_, Some(file)) => format!("'{name}' is a function from the file {file}"),
    }
}

/// A heading that says what `name` is, and its source text or value.
fn source_of(cx: &mut Context, name: &str) -> Result<(String, String)> {
    if let Some(value) = cx.variable(name) {
        let mut shown = Vec::new();
        crate::display::bare(&mut shown, &value, &cx.session().format)?;
        return Ok((format!("{name} is a variable\n"), String::from_utf8_lossy(&shown).into()));
    }
    if let Some(path) = cx.session().path.find_file(name).filter(|_| name.contains('.')) {
        let bytes = std::fs::read(&path).map_err(|error| {
            err!("type: cannot read '{name}': {}", crate::formats::describe(&error))
        })?;
        let encoding = cx.session().encoding_of(&path)?;
        return Ok((String::new(), crate::formats::decode(&bytes, encoding).into()));
    }
    let info = cx.describe(&name.into())?.ok_or_else(|| err!("type: '{name}' undefined"))?;
    Ok(match (&info.definition, file_of(&info)) {
        (None, _) => (String::new(), format!("{name} is a built-in function")),
        (Some(place), Some(file)) if info.is_file => {
            let kind =
                if matches!(info.kind, FunctionKind::Script) { "script" } else { "function" };
            (format!("{name} is the {kind} defined from: {file}\n\n"), place.source.text.clone())
        }
        (Some(place), _) if info.is_file => {
            (format!("{name} is a built-in class:\n\n"), place.source.text.clone())
        }
        (Some(place), _) => (
            format!("{name} is the command-line function:\n\n"),
            format!("{}\n", &place.source.text[place.span.range()]),
        ),
    })
}

builtins!(
    /// `whos`, `whos pattern ...`, `whos -file name`, `s = whos (...)`
    ///
    /// Lists variables with their sizes, bytes and classes. `c` marks a complex one and `g` a
    /// global one.
    ///
    /// >> x = ones (2, 3); s = whos ("x"); disp (s.bytes)
    /// 48
    fn whos(cx: &mut Context, patterns: &[Value]) -> Result<Option<Struct>> {
        let selected = Selected::by(cx, patterns)?;
        let mut variables = Vec::new();
        for (name, value) in &selected.variables {
            let is_global = selected.file.is_none() && cx.is_global(name);
            variables.push(Variable {
                name: name.to_string(),
                bytes: sizeof(value)?,
                value: value.clone(),
                is_global,
            });
        }
        let scope =
            selected.file.clone().or_else(|| cx.current_call().map(|call| call.name.to_string()));
        let scope = scope.unwrap_or_else(|| "top scope".into());
        if cx.nargout > 0 {
            let fields =
                ["name", "size", "bytes", "class", "global", "sparse", "complex", "nesting"];
            let records = variables
                .iter()
                .map(|variable| variable.record(&scope).into_iter().collect())
                .collect();
            return Ok(Some(Struct::with_names(&fields, Array::column(records))));
        }
        if !variables.is_empty() {
            cx.print(selected.heading() + &listing(&variables, &scope))?;
        }
        Ok(None)
    }

    /// `which name ...`, `file = which (name)`
    ///
    /// Says whether a name is a variable, a built-in function or a file, and which file. The result
    /// is `""` for a name that is unknown.
    ///
    /// >> which sin
    /// 'sin' is a built-in function
    fn which(cx: &mut Context, names: &[Value]) -> Result<Vec<Value>> {
        if names.is_empty() {
            return Err(invalid_call());
        }
        let mut places = Vec::new();
        for name in words("which", names)? {
            let file =
                cx.session().path.find_file(&name).and_then(|file| std::path::absolute(file).ok());
            let (place, sentence) = match (cx.describe(&name.as_str().into())?, file) {
                _ if cx.variable(&name).is_some() => {
                    ("variable".into(), format!("'{name}' is a variable\n"))
                }
                (Some(info), _) => {
                    let kind = if info.definition.is_some() && !info.is_file {
                        "command-line"
                    } else {
                        "built-in"
                    };
                    (
                        file_of(&info).unwrap_or(format!("{kind} function")),
                        format!("{}\n", origin(&name, &info)),
                    )
                }
                (None, Some(file)) => (
                    file.display().to_string(),
                    format!("'{name}' is the file {}\n", file.display()),
                ),
                (None, None) => Default::default(),
            };
            if cx.nargout > 0 { places.push(place.into()) } else { cx.print(sentence)? }
        }
        Ok(places)
    }

    /// `type name ...`, `type -q name ...`, `texts = type (name, ...)`
    ///
    /// Shows the source of a function or a script, the text of a file, or a variable. `-q` leaves
    /// out the heading.
    ///
    /// >> type sin
    /// sin is a built-in function
    #[names("type")]
    fn show_source(cx: &mut Context, names: &[Value]) -> Result<Option<Array<Value>>> {
        let mut names = words("type", names)?;
        let is_quiet = names.extract_if(.., |word| word == "-q").count() > 0;
        if names.is_empty() {
            return Err(invalid_call());
        }
        let mut texts = Vec::new();
        for name in names {
            let (heading, text) = source_of(cx, &name)?;
            let text = if is_quiet { text } else { heading + &text };
            if cx.nargout > 0 { texts.push(text.into()) } else { cx.print(text + "\n")? }
        }
        Ok((cx.nargout > 0).then(|| Array::row(texts)))
    }
);
