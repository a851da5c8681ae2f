//! `save`.

use super::{about_file, write_file};
use crate::builtins::system::expand_home;
use crate::display::digits::{non_finite_name, scientific};
use crate::formats::describe;
use crate::formats::saved::{self, Format, Variable, portable};
use crate::runtime::prelude::*;

struct DefaultOptions(String);

impl Default for DefaultOptions {
    fn default() -> Self {
        Self("-text".to_owned())
    }
}

builtins!(
    /// `save file`, `save file name ...`, `save options file ...`, `save file -struct s field ...`,
    /// `text = save ("-", name, ...)`
    ///
    /// Writes the variables, or those whose names match patterns such as `Theta*`. The format is
    /// Octave's text, `-v7` or `-v6` or `-v4` for MATLAB and SciPy, `-binary`, or `-ascii` (with
    /// `-double` and `-tabs`) for bare numbers. `-append` adds to a file and `-zip` compresses it.
    /// The old file stays until the new one is whole.
    ///
    /// >> w = [1 2]; save ("-v7", "model.mat", "w"); disp (load ("model.mat").w)
    ///    1   2
    fn save(cx: &mut Context, args: &[Value]) -> Result<Option<Value>> {
        let words = args
            .iter()
            .map(|arg| arg.as_str().map(String::from).ok_or_else(invalid_call))
            .collect::<Result<Vec<_>>>()?;
        let defaults = cx.session().state::<DefaultOptions>().0.clone();
        let request = Request::parse(defaults.split_whitespace(), &words)?;
        let (file, patterns) = request.names.split_first().ok_or_else(invalid_call)?;
        let variables = choose(cx, request.source, patterns)?;
        if variables.is_empty() && !patterns.is_empty() {
            // An empty file in place of the old one would help nobody.
            return Ok(None);
        }
        let bytes = request.encode(file, variables).map_err(about_file("save", file))?;
        match *file {
            "-" if cx.nargout > 0 => return Ok(Some(Value::text(bytes))),
            "-" => cx.print(bytes)?,
            _ => write_file(cx, file, &bytes)?,
        }
        Ok(None)
    }

    /// `options = save_default_options ()`, `old = save_default_options (options)`
    ///
    /// Reads or sets the options that `save` starts from, at first `-text`.
    ///
    /// >> save_default_options ("-v7"); disp (save_default_options ())
    /// -v7
    fn save_default_options(cx: &mut Context, options: Option<String>) -> Result<Option<String>> {
        let is_wanted = cx.nargout > 0 || options.is_none();
        let current = &mut cx.session().state::<DefaultOptions>().0;
        let new = options.unwrap_or_else(|| current.clone());
        Ok(Some(std::mem::replace(current, new)).filter(|_| is_wanted))
    }
);

pub fn matches(pattern: &str, name: &str) -> bool {
    glob::Pattern::new(pattern).is_ok_and(|pattern| pattern.matches(name))
}

#[derive(Default)]
struct Request<'a> {
    /// `None` for bare numbers.
    format: Option<Format>,
    is_double: bool,
    has_tabs: bool,
    appends: bool,
    zips: bool,
    /// The struct whose fields are saved.
    source: Option<&'a str>,
    /// The file, and then the patterns.
    names: Vec<&'a str>,
}

impl<'a> Request<'a> {
    fn parse(defaults: impl Iterator<Item = &'a str>, words: &'a [String]) -> Result<Self> {
        let mut request = Self { format: Some(Format::Text), ..Self::default() };
        request.read(defaults)?;
        request.read(words.iter().map(String::as_str))?;
        Ok(request)
    }

    fn read(&mut self, mut words: impl Iterator<Item = &'a str>) -> Result<()> {
        while let Some(word) = words.next() {
            let mut choose = |format| self.format = format;
            match word.to_lowercase().as_str() {
                "-text" | "-t" => choose(Some(Format::Text)),
                "-binary" | "-b" => choose(Some(Format::Binary)),
                "-v7" | "-7" | "-mat7-binary" => choose(Some(Format::Mat7)),
                "-v6" | "-6" | "-mat" | "-mat-binary" | "-nocompression" => {
                    choose(Some(Format::Mat5))
                }
                "-v4" | "-4" | "-mat4-binary" => choose(Some(Format::Mat4)),
                "-ascii" | "-a" => choose(None),
                "-double" => self.is_double = true,
                "-tabs" => self.has_tabs = true,
                "-append" => self.appends = true,
                "-zip" | "-z" => self.zips = true,
                "-struct" => {
                    self.source =
                        Some(words.next().ok_or_else(|| err!("save: missing struct name"))?)
                }
                "-v7.3" | "-7.3" | "-hdf5" | "-float-hdf5" | "-float-binary" => {
                    return Err(err!("save: the format {word} cannot be written")
                        .with_hint("-v7 is read by MATLAB, Octave and SciPy"));
                }
                _ if word.starts_with('-') && word != "-" => {
                    bail!("save: unrecognized option '{word}'")
                }
                _ => self.names.push(word),
            }
        }
        Ok(())
    }

    fn encode(&self, file: &str, mut variables: Vec<Variable>) -> Result<Vec<u8>> {
        let mut bytes = match self.appends.then(|| std::fs::read(expand_home(file))) {
            Some(Err(error)) if error.kind() != std::io::ErrorKind::NotFound => {
                bail!("{}", describe(&error))
            }
            old => old.and_then(Result::ok).unwrap_or_default(),
        };
        let was_zipped = saved::is_gzip(&bytes);
        if was_zipped {
            bytes = saved::gunzip(&bytes)?;
        }
        for variable in &mut variables {
            variable.value = portable::pack(&variable.value)?;
        }
        // What is appended takes the format of the file, as a mixture could not be read.
        match (self.format, saved::format_of(&bytes)) {
            (None, None) => variables
                .iter()
                .try_for_each(|variable| self.write_numbers(&mut bytes, variable))?,
            (Some(format), None) if bytes.is_empty() => bytes = saved::write(&variables, format)?,
            (Some(_), Some(format)) => saved::append(&mut bytes, &variables, format)?,
            _ => bail!("it is in another format, so nothing can be appended"),
        }
        if was_zipped || self.zips && self.format != Some(Format::Mat7) {
            saved::gzip(&bytes)
        } else {
            Ok(bytes)
        }
    }

    fn write_numbers(
        &self,
        out: &mut Vec<u8>,
        Variable { name, value, .. }: &Variable,
    ) -> Result<()> {
        if !value.is_arithmetic() || value.is_complex() || !value.shape().is_matrix() {
            bail!("-ascii holds only real matrices, and '{name}' is not one");
        }
        let numbers = value.to_real()?;
        for row in 0..numbers.rows() {
            crate::limits::check_interrupt()?;
            for col in 0..numbers.cols() {
                out.extend(if self.has_tabs { (col > 0).then_some(b'\t') } else { Some(b' ') });
                match *numbers.at(row, col) {
                    x if x.is_finite() => scientific(out, x, if self.is_double { 16 } else { 8 }),
                    x => out.extend_from_slice(non_finite_name(x)),
                }
            }
            out.push(b'\n');
        }
        Ok(())
    }
}

/// The variables, or the fields of `source`, that match, in the order of the patterns.
fn choose(cx: &mut Context, source: Option<&str>, patterns: &[&str]) -> Result<Vec<Variable>> {
    let all: Vec<Variable> = match source.map(|name| (name, cx.variable(name))) {
        Some((_, Some(Value::Struct(fields)))) if fields.numel() == 1 => fields
            .entries()
            .map(|(name, value)| Variable {
                name: name.to_string(),
                value: value.clone(),
                is_global: false,
            })
            .collect(),
        Some((name, _)) => bail!("save: '{name}' is not a scalar structure"),
        None => {
            let variable = |name: &str| {
                Some(Variable {
                    name: name.to_owned(),
                    value: cx.variable(name)?,
                    is_global: cx.is_global(name),
                })
            };
            cx.variable_names().iter().filter_map(|name| variable(name)).collect()
        }
    };
    let mut chosen = indexmap::IndexSet::new();
    for pattern in if patterns.is_empty() { &["*"] } else { patterns } {
        let found: Vec<usize> =
            (0..all.len()).filter(|&k| matches(pattern, &all[k].name)).collect();
        if found.is_empty() && !patterns.is_empty() {
            cx.warn("", &format!("save: no such variable '{pattern}'"))?;
        }
        chosen.extend(found);
    }
    Ok(chosen.into_iter().map(|k| all[k].clone()).collect())
}
