//! Stopping a program to look at its variables.

use crate::error::ErrorKind;
use crate::runtime::Host;
use crate::runtime::prelude::*;

/// Reads and runs statements under a prompt until the input ends or [`Debugger::is_resuming`].
type PromptLoop = dyn Fn(&mut dyn Host, &str) -> Result<()>;

#[derive(Default)]
pub struct Debugger {
    /// The REPL loop, installed by an interactive front end.
    pub prompt_loop: Option<Rc<PromptLoop>>,
    pub is_resuming: bool,
    /// Set by `dbquit`, until the program has been abandoned.
    pub is_quitting: bool,
    /// How many `keyboard` prompts are open.
    pub depth: usize,
}

builtins!(
    /// `keyboard`, `keyboard (prompt)`
    ///
    /// Stops the program and opens a prompt among its variables, which may be changed. `dbcont` or
    /// `return` goes on, `dbquit` abandons the program, and `dbstack` shows where it is.
    ///
    /// >> if false, keyboard, end
    fn keyboard(cx: &mut Context, prompt: Option<String>) -> Result<()> {
        let Some(prompt_loop) = cx.session().state::<Debugger>().prompt_loop.clone() else {
            bail!("keyboard: this program has no prompt")
        };
        if let Some(entry) = cx.call_stack().first() {
            let file = &entry.location.source.name;
            let line = entry.location.position().0;
            cx.session().out.write_error(
                format!("stopped in {} at line {line} [{file}]\n", entry.function).as_bytes(),
            )?;
        }
        cx.session().state::<Debugger>().depth += 1;
        let outcome = prompt_loop(&mut **cx, prompt.as_deref().unwrap_or("keyboard> "));
        let debugger = cx.session().state::<Debugger>();
        debugger.depth -= 1;
        debugger.is_resuming = false;
        outcome
    }

    /// `dbcont`, `dbquit`
    ///
    /// Leaves the prompt that `keyboard` opened: to go on with the program, or to abandon it.
    ///
    /// >> try, dbcont, catch e, disp (e.message), end
    /// dbcont: can only be called in debug mode
    #[names("dbcont", "dbquit")]
    fn dbcont(cx: &mut Context, _all: Option<String>) -> Result<()> {
        let name = cx.name;
        let debugger = cx.session().state::<Debugger>();
        if debugger.depth == 0 {
            bail!("{name}: can only be called in debug mode");
        }
        debugger.is_resuming = true;
        debugger.is_quitting = name == "dbquit";
        if debugger.is_quitting {
            Err(Error::new("dbquit").with_kind(ErrorKind::Interrupt))
        } else {
            Ok(())
        }
    }

    /// `dbstop ...`, `dbclear ...`
    ///
    /// There are no breakpoints, so `dbclear` finds none, and `dbstop` says so and lets the script
    /// go on.
    ///
    /// >> dbclear all
    #[names("dbstop", "dbclear")]
    fn dbstop(cx: &mut Context, _places: &[Value]) -> Result<()> {
        let message =
            "dbstop: there are no breakpoints; write 'keyboard' where the program is to stop";
        if cx.name == "dbstop" { cx.warn("mini-octave:no-breakpoints", message) } else { Ok(()) }
    }

    /// `echo off`, `echo on`
    ///
    /// Statements are never shown as they run, so `echo off` is always in force, and `echo on` says
    /// so.
    ///
    /// >> echo off
    fn echo(cx: &mut Context, args: &[Value]) -> Result<()> {
        if args.iter().any(|word| word.as_bytes() == Some(b"off")) {
            return Ok(());
        }
        cx.warn("mini-octave:no-echo", "echo: statements are not shown as they run")
    }

    /// `tf = isdebugmode ()`
    ///
    /// Whether a prompt that `keyboard` opened is waiting.
    ///
    /// >> disp (isdebugmode ())
    /// 0
    fn isdebugmode(cx: &mut Context) -> Result<bool> {
        Ok(cx.session().state::<Debugger>().depth > 0)
    }
);
