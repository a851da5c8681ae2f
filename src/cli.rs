//! The command line.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::Ordering;

use clap::Parser;
use encoding_rs::Encoding;

use crate::error::{ErrorKind, Result};
use crate::eval::JitMode;
use crate::interpreter::Interpreter;
use crate::plot::{self, FigureMode, FigureOptions, Figures};
use crate::{limits, report};

/// The status of a process that Ctrl-C ended.
const INTERRUPTED_STATUS: u8 = 130;

/// Runs Octave and MATLAB-style scripts.
#[derive(Parser)]
#[command(version)]
struct Options {
    /// The script to run
    file: Option<PathBuf>,
    /// Run CODE
    #[arg(long, value_name = "CODE")]
    eval: Option<String>,
    /// When loops and functions are compiled to native code
    #[arg(long, value_name = "WHEN", value_enum, default_value_t, env = "MINI_OCTAVE_JIT")]
    jit: JitMode,
    /// The encoding of scripts and data that have no byte-order mark, such as gbk
    #[arg(long, value_name = "NAME", default_value = "utf-8", value_parser = encoding_named)]
    encoding: &'static Encoding,
    /// Where figures appear: auto, terminal, window, files or none
    #[arg(long, value_name = "MODE", env = "MINI_OCTAVE_FIGURES", default_value = "auto")]
    figures: FigureMode,
    /// The folder for figures that are written as files [default: figures]
    #[arg(long, value_name = "FOLDER")]
    figure_dir: Option<PathBuf>,
    /// Be the window of a figure that comes on standard input
    #[arg(long, hide = true)]
    figure_window: bool,
}

fn encoding_named(name: &str) -> Result<&'static Encoding, String> {
    Encoding::for_label(name.as_bytes()).ok_or_else(|| "unknown encoding; try gbk, big5, shift_jis or latin1".into())
}

pub fn main() -> ExitCode {
    let options = Options::parse();
    if options.figure_window {
        return ExitCode::from(u8::from(plot::run_window_process().is_err()));
    }
    // Without the handler Ctrl-C still ends the program, only without its cleanup.
    let _ = ctrlc::set_handler(|| limits::INTERRUPTED.store(true, Ordering::Relaxed));
    let mut interpreter = Interpreter::new();
    interpreter.set_jit(options.jit);
    interpreter.session().encoding = options.encoding;
    let script_name = options.file.as_ref().and_then(|file| file.file_stem()).map(|stem| stem.to_string_lossy());
    interpreter.session().state::<Figures>().configure(FigureOptions {
        mode: options.figures,
        folder: options.figure_dir,
        script_name: script_name.as_deref().unwrap_or("figure").to_owned(),
    });
    let outcome = match (&options.eval, &options.file) {
        (Some(code), _) => interpreter.run(code),
        (None, Some(file)) => interpreter.run_file(file),
        (None, None) => Ok(()),
    };
    let status = conclude(&mut interpreter, outcome);
    let finished = interpreter.finish();
    let last_status = conclude(&mut interpreter, finished);
    ExitCode::from(if status == 0 { last_status } else { status })
}

/// Reports a failure, and gives the exit status for it.
fn conclude(interpreter: &mut Interpreter, outcome: Result<()>) -> u8 {
    let Err(error) = outcome else { return 0 };
    match error.kind {
        ErrorKind::Exit(status) => status,
        ErrorKind::Interrupt => INTERRUPTED_STATUS,
        _ => {
            // The status already says that the run failed.
            let _ = interpreter.session().out.write_error(&report::render(&error, report::wants_colour()));
            1
        }
    }
}
