//! `save`.

use super::name_patterns::{NamePattern, is_option, words_of};
use super::{about_file, standard_stream, write_file};
use crate::display::digits::{non_finite_name, scientific};
use crate::formats::saved::{self, Format, Variable};
use crate::formats::update_file;
use crate::runtime::prelude::*;

/// What `save_default_options` has set.
#[derive(Default)]
struct DefaultOptions(Option<String>);

builtins!(
    /// `save file`, `save file name ...`, `save options file ...`, `save file -struct s field ...`,
    /// `text = save ("-", name, ...)`
    ///
    /// Writes the variables, or those whose names match patterns such as `Theta*` or follow
    /// `-regexp`. A file whose name ends in `.mat` is a MAT file for MATLAB, Octave and SciPy, and
    /// any other is in Octave's text format. The options `-v7`, `-v6`, `-v4`, `-text` and `-binary`
    /// choose a format, and `-ascii` (with `-double` and `-tabs`) writes bare numbers. `-append`
    /// adds to a file and `-zip` compresses it. The old file stays until the new one is whole.
    ///
    /// >> w = [1 2]; save ("model.mat", "w"); disp (load ("model.mat").w)
    ///    1   2
    fn save(cx: &mut Context, args: &[Value]) -> Result<Option<Value>> {
        let words = words_of(args)?;
        let defaults = cx.session().state::<DefaultOptions>().0.clone().unwrap_or_default();
        let mut request = Request::default();
        request.read(defaults.split_whitespace())?;
        request.read(words.iter().map(String::as_str))?;
        let (file, patterns) = request.names.split_first().ok_or_else(invalid_call)?;
        let file = file.text;
        let mut variables = select(cx, request.source, patterns)?;
        if variables.is_empty() && !patterns.is_empty() {
            // Do not overwrite an existing file with an empty one.
            return Ok(None);
        }
        let mut packer = super::stand_ins::Packer::default();
        for variable in &mut variables {
            variable.value = packer.pack(cx, &variable.value).map_err(about_file("save", file))?;
        }
        let is_mat = file.to_lowercase().ends_with(".mat");
        let format =
            request.format.unwrap_or(Some(if is_mat { Format::Mat7 } else { Format::Text }));
        let encode =
            |old, format| request.encode(old, &variables, format).map_err(about_file("save", file));
        if request.appends && file != "-" && standard_stream(file).is_none() {
            update_file("save", &cx.session().resolve(file), &mut |old| encode(old, format))?;
            return Ok(None);
        }
        let bytes = match encode(Vec::new(), format) {
            // The results of a long run are better kept in another format than not at all.
            Err(error) if error.is_catchable() && request.format.is_none() && is_mat => {
                let bytes = encode(Vec::new(), Some(Format::Binary))?;
                let cause = error.message.trim_end_matches("; use -binary");
                let message = format!(
                    "{cause}, so it is in Octave's binary format, which MATLAB cannot open"
                );
                cx.warn("mini-octave:save-format", &message)?;
                bytes
            }
            bytes => bytes?,
        };
        match file {
            "-" if cx.nargout > 0 => return Ok(Some(Value::text(bytes))),
            "-" => cx.print(bytes)?,
            _ => write_file(cx, file, &bytes)?,
        }
        Ok(None)
    }

    /// `options = save_default_options ()`, `old = save_default_options (options)`
    ///
    /// Reads or sets the options that `save` starts from. At first it is `-text`, for all names
    /// but those that end in `.mat`. Once it is set, it holds for those too.
    ///
    /// >> save_default_options ("-v7"); disp (save_default_options ())
    /// -v7
    fn save_default_options(cx: &mut Context, options: Option<String>) -> Result<Option<String>> {
        let is_wanted = cx.nargout > 0 || options.is_none();
        let current = &mut cx.session().state::<DefaultOptions>().0;
        let old = current.clone().unwrap_or_else(|| "-text".to_owned());
        *current = options.or(current.take());
        Ok(is_wanted.then_some(old))
    }
);

#[derive(Clone, Copy, PartialEq)]
enum Flag {
    /// A file format, or `None` for `-ascii`.
    Format(Option<Format>),
    Unwritable,
    Double,
    Tabs,
    Append,
    Zip,
    Struct,
    Regexp,
}

const fn format(format: Format) -> Flag {
    Flag::Format(Some(format))
}

#[rustfmt::skip]
const FLAGS: &[(&str, Flag)] = &[
    ("-text", format(Format::Text)), ("-t", format(Format::Text)),
    ("-binary", format(Format::Binary)),
    ("-v7", format(Format::Mat7)), ("-7", format(Format::Mat7)),
    ("-mat7-binary", format(Format::Mat7)),
    ("-v6", format(Format::Mat5)), ("-6", format(Format::Mat5)), ("-mat", format(Format::Mat5)),
    ("-mat-binary", format(Format::Mat5)), ("-nocompression", format(Format::Mat5)),
    ("-v4", format(Format::Mat4)), ("-4", format(Format::Mat4)),
    ("-mat4-binary", format(Format::Mat4)),
    ("-ascii", Flag::Format(None)), ("-a", Flag::Format(None)),
    ("-double", Flag::Double), ("-tabs", Flag::Tabs), ("-append", Flag::Append),
    ("-zip", Flag::Zip), ("-struct", Flag::Struct), ("-regexp", Flag::Regexp),
    ("-v7.3", Flag::Unwritable), ("-7.3", Flag::Unwritable), ("-hdf5", Flag::Unwritable),
    ("-float-hdf5", Flag::Unwritable), ("-float-binary", Flag::Unwritable),
];

#[derive(Default)]
struct Request<'a> {
    /// The format, if an option names one. `Some(None)` is `-ascii`.
    format: Option<Option<Format>>,
    is_double: bool,
    has_tabs: bool,
    appends: bool,
    zips: bool,
    /// The struct whose fields are saved.
    source: Option<&'a str>,
    /// The file, and then the patterns.
    names: Vec<NamePattern<'a>>,
}

impl<'a> Request<'a> {
    fn read(&mut self, mut words: impl Iterator<Item = &'a str>) -> Result<()> {
        let mut is_regexp = false;
        while let Some(word) = words.next() {
            if !is_option(word) {
                self.names.push(NamePattern { text: word, is_regexp });
                continue;
            }
            let flag = choose("save", "an option", &word.into(), FLAGS)
                .map_err(|_| err!("save: unrecognized option '{word}'"))?;
            match flag {
                Flag::Format(format) => self.format = Some(format),
                Flag::Double => self.is_double = true,
                Flag::Tabs => self.has_tabs = true,
                Flag::Append => self.appends = true,
                Flag::Zip => self.zips = true,
                Flag::Regexp => is_regexp = true,
                Flag::Struct => {
                    self.source =
                        Some(words.next().ok_or_else(|| err!("save: missing struct name"))?)
                }
                Flag::Unwritable => {
                    return Err(err!("save: the format {word} cannot be written")
                        .with_hint("-v7 is read by MATLAB, Octave and SciPy"));
                }
            }
        }
        Ok(())
    }

    /// Appends the variables to a file's current contents `bytes`, and returns the new contents.
    /// `format` is `None` for `-ascii`.
    fn encode(
        &self,
        mut bytes: Vec<u8>,
        variables: &[Variable],
        format: Option<Format>,
    ) -> Result<Vec<u8>> {
        let was_zipped = saved::is_gzip(&bytes);
        if was_zipped {
            bytes = saved::gunzip(&bytes)?;
        }
        // What is appended takes the format of the file, as a mixture could not be read.
        match (format, saved::format_of(&bytes)) {
            (None, None) if !bytes.contains(&0) => variables
                .iter()
                .try_for_each(|variable| self.write_numbers(&mut bytes, variable))?,
            (Some(format), None) if bytes.is_empty() => bytes = saved::write(variables, format)?,
            (Some(Format::Mat7), Some(Format::Mat5)) => {
                saved::append(&mut bytes, variables, Format::Mat7)?
            }
            (Some(_), Some(format)) => saved::append(&mut bytes, variables, format)?,
            _ => bail!("it is in another format, so nothing can be appended"),
        }
        if was_zipped || self.zips && format != Some(Format::Mat7) {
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
fn select(
    cx: &mut Context,
    source: Option<&str>,
    patterns: &[NamePattern],
) -> Result<Vec<Variable>> {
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
    if patterns.is_empty() {
        return Ok(all);
    }
    let mut chosen = indexmap::IndexSet::new();
    for pattern in patterns {
        let mut is_found = false;
        for (index, variable) in all.iter().enumerate() {
            if pattern.matches(cx, &variable.name)? {
                chosen.insert(index);
                is_found = true;
            }
        }
        if !is_found {
            cx.warn("", &format!("save: no such variable '{}'", pattern.text))?;
        }
    }
    Ok(chosen.into_iter().map(|k| all[k].clone()).collect())
}
