//! Signals, buffering, memory and the files that a run leaves.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Output, Stdio};

/// Runs `code` after the shell commands in `setup`.
fn command(folder: &Path, setup: &str, code: &str) -> Command {
    fs::write(folder.join("run.m"), code).unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{setup}\nexec \"$0\" run.m"), env!("CARGO_BIN_EXE_mini-octave")]);
    shell.current_dir(folder).env("MINI_OCTAVE_FIGURES", "files");
    shell
}

fn finish(folder: &Path, setup: &str, code: &str) -> Output {
    command(folder, setup, code).stdin(Stdio::null()).output().unwrap()
}

struct Running(Child, BufReader<ChildStdout>);

impl Running {
    /// Returns once the script's first line of output has come through the pipe.
    fn start(folder: &Path, setup: &str, code: &str) -> Self {
        let mut command = command(folder, setup, code);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        output.read_line(&mut String::new()).unwrap();
        Self(child, output)
    }

    fn signal(&self, name: &str) {
        let script = format!("kill -{name} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    }

    fn rest(&mut self) -> String {
        let mut text = String::new();
        self.1.read_to_string(&mut text).unwrap();
        text
    }
}

#[test]
fn a_signal_that_ends_the_process_loses_nothing() {
    for (name, number, wait) in [("TERM", 15, "while true, end"), ("HUP", 1, "pause (60)")] {
        let folder = tempfile::tempdir().unwrap();
        // The first line is flushed by the script, so that the signal comes before the timer.
        let code = format!(
            "f = fopen ('log', 'w'); fprintf (f, 'kept'); disp (1); fflush (stdout); {wait}"
        );
        let mut running = Running::start(folder.path(), "", &code);
        running.signal(name);
        assert_eq!(running.0.wait().unwrap().signal(), Some(number));
        assert_eq!(fs::read_to_string(folder.path().join("log")).unwrap(), "kept");
    }
}

#[test]
fn output_comes_while_the_script_runs_and_nohup_is_obeyed() {
    let folder = tempfile::tempdir().unwrap();
    let code = "disp (1); tic; while toc < 30 && ! exist ('go', 'file'), end; disp (toc < 30)";
    let mut running = Running::start(folder.path(), "trap '' HUP", code);
    running.signal("HUP");
    fs::write(folder.path().join("go"), "").unwrap();
    assert_eq!(running.rest(), "1\n");
    assert!(running.0.wait().unwrap().success());
}

#[test]
fn ctrl_c_ends_a_read_of_piped_input() {
    let folder = tempfile::tempdir().unwrap();
    let code = "unwind_protect, disp (1); fgetl (stdin); unwind_protect_cleanup, disp (2); end";
    let mut running = Running::start(folder.path(), "", code);
    running.signal("INT");
    assert_eq!(running.rest(), "2\n");
    assert_eq!(running.0.wait().unwrap().code(), Some(130));
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_is_an_error_that_can_be_caught() {
    let folder = tempfile::tempdir().unwrap();
    // `num2cell` makes many small values, and checks none of those allocations.
    let code =
        "x = repmat ('a', 1, 8e6); try, c = num2cell (x); catch err, disp (err.identifier), end
                disp (numel (num2cell (x(1:1000))))";
    let output = finish(folder.path(), "ulimit -v 900000", code);
    assert_eq!(String::from_utf8_lossy(&output.stdout), "Octave:bad-alloc\n1000\n", "{output:?}");
    let code =
        "try, jsondecode (['[' repmat('1,', 1, 1e7) '1]']); catch e, disp (e.identifier), end";
    assert_eq!(finish(folder.path(), "ulimit -v 900000", code).stdout, b"Octave:bad-alloc\n");
    assert_eq!(finish(folder.path(), "ulimit -v 400000", "disp (7)").stdout, b"7\n");
}

#[test]
fn the_environment_limits_the_threads() {
    let folder = tempfile::tempdir().unwrap();
    let output =
        finish(folder.path(), "export OMP_NUM_THREADS=1", "disp ([nproc, maxNumCompThreads])");
    assert_eq!(output.stdout, b"   1   1\n");
}

#[test]
fn figures_replace_only_those_of_an_earlier_run() {
    let folder = tempfile::tempdir().unwrap();
    let file = |number: u8| folder.path().join(format!("figures/run-{number}.png"));
    let draw = |setup, count: u8| {
        let code = format!("for k = 1:{count}, figure ('position', [0 0 90 90]); plot (1:3); end");
        finish(folder.path(), setup, &code).status.code()
    };
    assert_eq!(draw("", 3), Some(0));
    let first = fs::read(file(1)).unwrap();
    fs::write(file(2), "mine").and_then(|()| fs::copy(file(3), file(9))).unwrap();

    // The limit on the size of files stands in for a full disk.
    assert_eq!(draw("trap '' XFSZ; ulimit -f 1", 1), Some(1));
    assert!(fs::read(file(1)).unwrap() == first && file(3).exists());

    assert_eq!(draw("", 1), Some(0));
    assert!(!file(3).exists() && file(9).exists());
    assert_eq!(draw("", 2), Some(0));
    assert!(fs::read(file(2)).unwrap() == b"mine" && file(3).exists());
}
