//! The running program: its path, its arguments, its packages and its end.

use std::path::{Path, PathBuf};

use super::workspace::words;
use crate::error::ErrorKind;
use crate::numeric::threads;
use crate::runtime::Host;
use crate::runtime::prelude::*;

/// The Octave packages whose most used functions are built in.
const PACKAGES: &[&str] = &["statistics", "optim", "io", "signal"];

/// The script's name and arguments from the command line.
#[derive(Default)]
pub struct ProgramArguments {
    pub script: String,
    pub arguments: Vec<String>,
}

#[derive(Default)]
struct ExitFunctions(Vec<String>);

/// Calls the functions that `atexit` has registered, the last first.
pub fn run_exit_functions(host: &mut dyn Host) -> Result<()> {
    let mut outcome = Ok(());
    while let Some(name) = host.session().state::<ExitFunctions>().0.pop() {
        outcome = outcome.and(host.call(&name.into(), &[], 0).map(drop));
    }
    outcome
}

builtins!(
    /// `addpath (folder, ...)`, `addpath (folder, ..., '-end')`, `old = addpath (...)`
    ///
    /// Adds folders to those that are searched for functions and data, at the front or at the end.
    ///
    /// >> mkdir lib; addpath lib; disp (! isempty (strfind (path, 'lib')))
    /// 1
    fn addpath(cx: &mut Context, args: &[Value]) -> Result<Option<String>> {
        let (names, at_end) = match args {
            [] => return Err(invalid_call()),
            [names @ .., Value::Num(flag)] => (names, *flag != 0.0),
            [names @ .., last] if matches!(last.as_bytes(), Some(b"-end" | b"-begin")) => {
                (names, last.as_bytes() == Some(b"-end"))
            }
            _ => (args, false),
        };
        let old = path_text(cx);
        let mut folders = Vec::new();
        for name in split_folders("addpath", names)? {
            match found_folder(cx, &name) {
                Some(folder) => folders.push(folder),
                None => {
                    cx.warn("", &format!("addpath: {}: No such file or directory", name.display()))?
                }
            }
        }
        let added = cx.session().path.added_mut();
        added.retain(|folder| !folders.contains(folder));
        let position = if at_end { added.len() } else { 0 };
        added.splice(position..position, folders);
        Ok((cx.nargout > 0).then_some(old))
    }

    /// `rmpath (folder, ...)`, `old = rmpath (...)`
    ///
    /// Takes folders off the path.
    ///
    /// >> mkdir lib; addpath lib; rmpath lib; disp (path)
    /// .
    fn rmpath(cx: &mut Context, names: &[Value]) -> Result<Option<String>> {
        let old = path_text(cx);
        for name in split_folders("rmpath", names)? {
            let folder = found_folder(cx, &name).unwrap_or(name);
            let added = cx.session().path.added_mut();
            match added.iter().position(|known| *known == folder) {
                Some(position) => drop(added.remove(position)),
                None => cx.warn("", &format!("rmpath: {}: not found", folder.display()))?,
            }
        }
        Ok((cx.nargout > 0).then_some(old))
    }

    /// `text = path`, `path (text, ...)`
    ///
    /// The folders that are searched for functions, joined by `pathsep`. With arguments, it
    /// replaces them.
    ///
    /// >> disp (path)
    /// .
    fn path(cx: &mut Context, new: &[Value]) -> Result<Option<String>> {
        if !new.is_empty() {
            let folders =
                split_folders("path", new)?.into_iter().filter(|folder| folder != Path::new("."));
            let path = &mut cx.session().path;
            let found = folders.filter_map(|folder| path.resolve(folder).canonicalize().ok());
            *path.added_mut() = found.collect();
        }
        Ok((new.is_empty() || cx.nargout > 0).then(|| path_text(cx)))
    }

    /// `rehash`
    ///
    /// Looks again for every function's file, and reads those that have changed.
    ///
    /// >> rehash
    fn rehash(cx: &mut Context, _what: &[Value]) -> Result<()> {
        cx.session().path.invalidate();
        Ok(())
    }

    /// `pkg load name ...`, `pkg unload name ...`, `pkg list`
    ///
    /// The most used functions of the packages statistics, optim, io and signal are built in, so
    /// loading those succeeds. No other package can be loaded or installed.
    ///
    /// >> pkg load statistics
    fn pkg(cx: &mut Context, action: String, names: &[Value]) -> Result<Option<Value>> {
        match (
            &*action,
            words("pkg", names)?
                .iter()
                .find(|name| !PACKAGES.contains(&name.as_str()) && *name != "all"),
        ) {
            ("load", Some(name)) => Err(err!("package {name} is not installed")
                .with_hint(format!("mini-octave has parts of {} built in", PACKAGES.join(", ")))),
            ("load" | "unload", _) => Ok(None),
            ("list", _) if cx.nargout == 0 => {
                cx.print(format!("Built in, in part: {}\n", PACKAGES.join(", "))).map(|()| None)
            }
            ("list", _) => {
                let entry =
                    |&name: &&str| Value::record([("name", name.into()), ("loaded", true.into())]);
                Ok(Some(Array::row(PACKAGES.iter().map(entry).collect()).into()))
            }
            _ => bail!("pkg: '{action}' is not supported: mini-octave has no package manager"),
        }
    }

    /// `args = argv`
    ///
    /// The arguments that follow the script's name on the command line.
    ///
    /// >> disp (class (argv))
    /// cell
    fn argv(cx: &mut Context) -> Result<Array<Value>> {
        Ok(Array::column(
            cx.session()
                .state::<ProgramArguments>()
                .arguments
                .iter()
                .map(|word| word.as_str().into())
                .collect(),
        ))
    }

    /// `name = program_name`, `path = program_invocation_name`
    ///
    /// The script that the command line named, without or with its folder, or else the program's
    /// own name.
    ///
    /// >> disp (program_name)
    /// mini-octave
    #[names("program_name", "program_invocation_name")]
    fn program_name(cx: &mut Context) -> Result<String> {
        let script = cx.session().state::<ProgramArguments>().script.clone();
        Ok(match Path::new(&script).file_name() {
            None => env!("CARGO_PKG_NAME").into(),
            Some(name) if cx.name == "program_name" => name.to_string_lossy().into(),
            Some(_) => script,
        })
    }

    /// `exit`, `exit (status)`, `quit`
    ///
    /// Ends the program with a status, by default 0.
    ///
    /// >> if false, exit (1), end
    #[names("exit", "quit")]
    fn exit(cx: &mut Context, status: Option<&Value>, _force: Option<String>) -> Result<()> {
        let status = match status {
            Some(word) if word.as_bytes() == Some(b"cancel") => return Ok(()),
            Some(word) if let Some(text) = word.as_str().filter(|text| text != "force") => {
                text.parse().map_err(|_| err!("{}: STATUS must be an integer", cx.name))?
            }
            Some(number) if !number.is_char() => number.to_f64()? as i64,
            _ => 0,
        };
        Err(Error::new("exit").with_kind(ErrorKind::Exit(status as u8)))
    }

    /// `atexit (name)`, `found = atexit (name, false)`
    ///
    /// Has the function `name` called when the program ends or, with `false`, no longer called.
    ///
    /// >> atexit ('pi'); disp (atexit ('pi', false))
    /// 1
    fn atexit(cx: &mut Context, name: String, adds: Option<bool>) -> Result<Option<bool>> {
        let wants_output = cx.nargout > 0;
        let ExitFunctions(names) = cx.session().state();
        let position = names.iter().rposition(|known| *known == name);
        match (adds, position) {
            (Some(false), Some(position)) => drop(names.remove(position)),
            (Some(false), None) => {}
            _ => names.push(name),
        }
        Ok(wants_output.then_some(position.is_some()))
    }

    /// `old = max_recursion_depth`, `old = max_recursion_depth (n)`
    ///
    /// How deep calls may nest, at first 256. However high it is set, running out of stack is an
    /// ordinary error.
    ///
    /// >> disp (max_recursion_depth)
    /// 256
    fn max_recursion_depth(
        cx: &mut Context,
        new: Option<usize>,
        local: Option<String>,
    ) -> Result<Option<usize>> {
        let old = cx.session().max_recursion_depth;
        if local.is_some() {
            cx.on_return(
                crate::value::Function::named("max_recursion_depth").into(),
                vec![old.into()],
            );
        }
        cx.session().max_recursion_depth = new.unwrap_or(old);
        Ok((new.is_none() || cx.nargout > 0).then_some(old))
    }

    /// `n = maxNumCompThreads`, `old = maxNumCompThreads (n)`,
    /// `old = maxNumCompThreads ('automatic')`
    ///
    /// The most threads that large computations use, by default one for each core.
    ///
    /// >> maxNumCompThreads (1); disp (maxNumCompThreads)
    /// 1
    #[names("maxNumCompThreads")]
    fn max_threads(new: Option<&Value>) -> Result<usize> {
        let old = threads::limit();
        match new {
            None => {}
            Some(word) if word.as_bytes() == Some(b"automatic") => threads::set_limit(None),
            Some(Value::Num(count)) if *count >= 1.0 && count.fract() == 0.0 => {
                threads::set_limit(std::num::NonZero::new(*count as usize))
            }
            Some(_) => bail!("maxNumCompThreads: invalid input argument"),
        }
        Ok(old)
    }

    /// `clc`, `home`
    ///
    /// Clears the terminal. Where output goes elsewhere it does nothing.
    ///
    /// >> clc
    #[names("clc", "home")]
    fn clc(cx: &mut Context) -> Result<()> {
        if cx.session().out.is_terminal { cx.print("\x1b[H\x1b[2J") } else { Ok(()) }
    }

    /// `more off`, `more on`
    ///
    /// Output is never paged, so `more off` is always in force, and `more on` says so.
    ///
    /// >> more off
    fn more(cx: &mut Context, state: Option<String>) -> Result<()> {
        match state.as_deref() {
            Some("off") => Ok(()),
            Some("on") | None => cx.warn(
                "mini-octave:no-pager",
                "more: output is not paged; use the terminal's scrollback",
            ),
            Some(_) => bail!("more: argument must be \"on\" or \"off\""),
        }
    }
);

fn split_folders(caller: &str, names: &[Value]) -> Result<Vec<PathBuf>> {
    Ok(words(caller, names)?
        .iter()
        .flat_map(std::env::split_paths)
        .filter(|folder| folder != Path::new(""))
        .map(|folder| crate::formats::expand_home(&folder.to_string_lossy()))
        .collect())
}

/// Resolves a folder name. A relative name is tried in the current folder and then in the script's,
/// as for data files.
fn found_folder(cx: &mut Context, name: &Path) -> Option<PathBuf> {
    cx.session()
        .path
        .folders()
        .take(2)
        .map(|home| home.join(name))
        .find(|folder| folder.is_dir())?
        .canonicalize()
        .ok()
}

fn path_text(cx: &mut Context) -> String {
    let folders = std::iter::once(Path::new("."))
        .chain(cx.session().path.added().iter().map(PathBuf::as_path));
    std::env::join_paths(folders).unwrap_or_default().to_string_lossy().into()
}
