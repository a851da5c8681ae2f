//! The public way in: make an interpreter, run source, and get and set variables.

use std::path::Path;

use crate::builtins;
use crate::error::{Result, Source};
use crate::eval::{Evaluator, JitMode, read_source};
use crate::limits::with_large_stack;
use crate::plot::Figures;
use crate::runtime::{Host, Session};
use crate::value::Value;

pub struct Interpreter {
    evaluator: Evaluator,
}

impl Default for Interpreter {
    fn default() -> Self {
        Self::new()
    }
}

impl Interpreter {
    pub fn new() -> Self {
        Self { evaluator: Evaluator::new(builtins::registry(), Session::default()) }
    }

    pub fn session(&mut self) -> &mut Session {
        &mut self.evaluator.session
    }

    /// Chooses when loops and functions are compiled to native code.
    pub fn set_jit(&mut self, mode: JitMode) {
        self.evaluator.native.mode = mode;
    }

    /// Runs source text, printing to standard output.
    pub fn run(&mut self, code: &str) -> Result<()> {
        self.work(|evaluator| evaluator.run_text(&Source::new("input", None, code), 0).map(drop))
    }

    /// Runs source text, and returns what it prints.
    pub fn capture(&mut self, code: &str) -> Result<String> {
        self.session().out.begin_capture();
        let outcome = self.run(code);
        let printed = self.session().out.end_capture();
        outcome.map(|()| String::from_utf8_lossy(&printed).into_owned())
    }

    /// Runs a script or a function file. Its folder is searched for functions and data, after the current one.
    pub fn run_file(&mut self, path: &Path) -> Result<()> {
        self.work(|evaluator| {
            let source = read_source(path, &mut evaluator.session)?;
            evaluator.session.path.set_script_folder(source.path.as_deref().and_then(Path::parent).map(Path::to_owned));
            evaluator.run_file(&source)
        })
    }

    pub fn get(&self, name: &str) -> Option<Value> {
        self.evaluator.variable(name)
    }

    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        self.evaluator.set_variable(name, value.into());
    }

    /// Does what is due at exit: `atexit` functions, destructors, figures and open files.
    pub fn finish(&mut self) -> Result<()> {
        self.work(|evaluator| {
            let hooks = builtins::run_exit_functions(evaluator);
            evaluator.clear_everything();
            let flushed = evaluator.session.out.flush();
            evaluator.session.state::<Figures>().finish();
            hooks.and(flushed).and(evaluator.session.streams.close_all())
        })
    }

    /// Gives `work` the stack that it needs, and flushes what it printed.
    fn work(&mut self, work: impl FnOnce(&mut Evaluator) -> Result<()>) -> Result<()> {
        let outcome = with_large_stack(|| work(&mut self.evaluator));
        outcome.and(self.session().out.flush())
    }
}
