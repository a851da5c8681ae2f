//! The environment, and running other programs.

use std::collections::BTreeMap;
use std::process::{Command, Stdio};

use super::path_value;
use crate::formats::describe;
use crate::limits::check_interrupt;
use crate::runtime::prelude::*;

/// What a script has changed. Changing the process's own environment is not safe while other threads run.
#[derive(Default)]
struct EnvironmentChanges(BTreeMap<String, Option<String>>);

builtins!(
    /// `value = getenv (name)`, `tf = isenv (name)`
    ///
    /// The value of an environment variable, `""` if it is not set, or whether it is set.
    ///
    /// >> disp (isempty (getenv ("NO_SUCH_VARIABLE")))
    /// 1
    #[names("getenv", "isenv")]
    fn getenv(cx: &mut Context, name: String) -> Result<Value> {
        let changed = cx.session().state::<EnvironmentChanges>().0.get(&name).cloned();
        let value = changed.map_or_else(|| std::env::var_os(&name), |value| value.map(Into::into));
        Ok(if cx.name == "isenv" { value.is_some().into() } else { path_value(value.unwrap_or_default()) })
    }

    /// `setenv (name, value)`, `unsetenv (name)`
    ///
    /// Sets or removes an environment variable, for `getenv` and the programs that `system` runs.
    ///
    /// >> setenv ("COURSE", "ml"); disp (getenv ("COURSE"))
    /// ml
    #[names("setenv", "putenv", "unsetenv")]
    fn setenv(cx: &mut Context, name: String, value: Option<String>) -> Result<Option<f64>> {
        let value = (cx.name != "unsetenv").then(|| value.unwrap_or_default());
        cx.session().state::<EnvironmentChanges>().0.insert(name, value);
        Ok((cx.nargout > 0).then_some(0.0))
    }

    /// `status = system (command)`, `[status, output] = system (command)`, `id = system (command, false, "async")`
    ///
    /// Runs a command in the shell. With two results, what it prints is given and not shown.
    ///
    /// >> [status, output] = system ("echo hello"); printf ("%s", output)
    /// hello
    #[names("system", "unix", "dos")]
    fn system(cx: &mut Context, line: String, captures: Option<&Value>, mode: Option<String>) -> Result<(f64, Value)> {
        let echoes = captures.is_some_and(Value::is_char);
        let captures = cx.nargout > 1 || captures.map_or(Ok(false), Value::is_true)?;
        let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("/bin/sh", "-c") };
        let mut command = Command::new(shell);
        command.args([flag, &line]);
        let session = cx.session();
        for (name, value) in &session.state::<EnvironmentChanges>().0 {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        session.out.flush()?;
        session.streams.file_ids().into_iter().try_for_each(|id| session.streams.flush("system", id))?;
        let failed = |error: std::io::Error| err!("system: cannot run the shell: {}", describe(&error));
        match mode.as_deref() {
            Some("async") => return Ok((command.spawn().map_err(failed)?.id().into(), "".into())),
            None | Some("sync") => {}
            Some(_) => bail!("system: TYPE must be \"sync\" or \"async\""),
        }
        let stdout = if captures || session.out.is_capturing() { Stdio::piped() } else { Stdio::inherit() };
        let output =
            command.stdin(Stdio::inherit()).stderr(Stdio::inherit()).stdout(stdout).output().map_err(failed)?;
        session.path.invalidate();
        check_interrupt()?;
        if echoes || !captures {
            session.out.write(&output.stdout)?;
        }
        Ok((output.status.code().unwrap_or(127).into(), Value::text(output.stdout)))
    }

    /// `id = getpid ()`
    ///
    /// The system's number for this process.
    ///
    /// >> disp (getpid () > 0)
    /// 1
    fn getpid() -> Result<f64> {
        Ok(std::process::id().into())
    }

    /// `folder = get_home_directory ()`
    ///
    /// The user's home folder.
    ///
    /// >> disp (ischar (get_home_directory ()))
    /// 1
    fn get_home_directory() -> Result<Value> {
        Ok(path_value(std::env::home_dir().unwrap_or_default()))
    }
);
