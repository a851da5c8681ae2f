//! Interpreters on the capturing platform keep to their own streams, folder and interrupt.

use std::cell::RefCell;
use std::rc::Rc;
use std::thread;
use std::time::Duration;

use mini_octave::error::ErrorKind;
use mini_octave::{CapturingPlatform, Error, Interpreter, JitMode, Platform};
use tempfile::TempDir;

fn fresh() -> (Interpreter, CapturingPlatform, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let platform = CapturingPlatform::new(&folder).unwrap();
    (Interpreter::with_platform(platform.clone()), platform, folder)
}

#[test]
fn output_and_errors_are_collected_apart() {
    let (mut octave, platform, _folder) = fresh();
    let code = r#"disp (1); fprintf (2, "a\n"); warning ("b"); s = evalc ("disp (2)");
        f = fopen ("/dev/stdout", "w"); fputs (f, "c\n"); fclose (f);
        f = fopen ("/dev/stderr", "w"); fputs (f, "d\n"); fclose (f); clc; beep"#;
    octave.run(code).unwrap();
    assert_eq!(octave.capture("disp (3)").unwrap(), "3\n");
    assert_eq!(platform.take_output(), "1\nc\n");
    assert_eq!(platform.take_errors(), "a\nwarning: b\nd\n");
    assert_eq!(platform.take_output(), "");
}

#[test]
fn input_is_scripted() {
    let (mut octave, platform, _folder) = fresh();
    platform.push_input("6 * 7\nsecond\nthe\nrest");
    let code = r#"n = input ("n? "); line = fgetl (stdin); pause;
        printf ("%d|%s|%s", n, line, fileread ("/dev/stdin"))"#;
    octave.run(code).unwrap();
    assert_eq!(platform.take_output(), "n? 42|second|the\nrest");
    assert!(octave.run("input ('')").is_err());
    platform.push_input("more\n");
    assert_eq!(octave.capture("disp (input ('', 's'))").unwrap(), "more\n");
}

#[test]
fn figures_are_collected_as_pictures() {
    let (mut octave, platform, folder) = fresh();
    octave.run("figure (3, 'position', [0 0 200 100], 'color', 'r'); plot (1:3); close").unwrap();
    octave.run("figure (5, 'position', [0 0 100 100]); bar (1:2); figure (6)").unwrap();
    octave.finish().unwrap();
    let [closed, last] = &platform.take_pictures()[..] else { panic!("two have axes") };
    assert_eq!([closed.figure, last.figure], [3, 5]);
    assert_eq!(closed.image.width(), 2 * closed.image.height());
    assert_eq!(closed.image.get_pixel(0, 0).0, [255, 0, 0]);
    assert_eq!(platform.take_errors(), "");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn relative_names_start_from_the_platforms_folder() {
    let process_folder = std::env::current_dir().unwrap();
    let (mut octave, platform, folder) = fresh();
    let code = r#"
        assert (! isfile ("Cargo.toml") && ! exist ("src", "dir") && fopen ("Cargo.toml") == -1);
        assert (! isfolder ("") && ! rmdir ("", "s"));
        mkdir lib/deep; cd lib;
        f = fopen ("twice.m", "w"); fputs (f, "function y = twice (x), y = 2 * x; end"); fclose (f);
        f = fopen ("deep/here.m", "w"); fputs (f, "[~, ran_in] = fileparts (pwd);"); fclose (f);
        assert (twice (2), 4);
        cd ..; assert (exist ("twice"), 0);
        addpath lib; assert (twice (3), 6);
        run lib/deep/here; assert (ran_in, "deep");
        x = 5; save a.mat x; clear x; load a.mat; assert (x, 5);
        csvwrite ("b.csv", 1); dlmwrite ("b.csv", 2, "-append"); assert (csvread ("b.csv"), [1; 2]);
        imwrite (uint8 (7), "c.png"); assert (imread ("c.png"), uint8 (7));
        copyfile b.csv d.csv; movefile d.csv e.csv; rename ("e.csv", "f.csv");
        assert (glob ("*.csv"), {"b.csv"; "f.csv"});
        assert (glob ("./f*"), {"./f.csv"});
        assert (genpath ("lib"), ["lib" pathsep "lib" filesep "deep"]);
        assert (stat ("f.csv").size, 4); assert (dir ("f.*").name, "f.csv");
        assert (isfile (make_absolute_filename ("f.csv")));
        assert (isfile (canonicalize_file_name ("f.csv")));
        delete f.csv; diary g.txt; diary off; plot (1:2); print -dsvg h.svg;
        printf ("%s ", readdir ("."){:}); cd lib"#;
    octave.run(code).unwrap();
    assert_eq!(platform.take_output(), ". .. a.mat b.csv c.png g.txt h.svg lib ");
    assert!(platform.current_folder().unwrap().ends_with("lib"));
    assert!(octave.run("cd twice.m").is_err() && octave.run("cd absent").is_err());
    octave.run_file("deep/here.m".as_ref()).unwrap();
    platform.set_current_folder(folder.path()).unwrap();
    assert_eq!(octave.capture("disp (numel (fileread ('b.csv')))").unwrap(), "4\n");
    assert_eq!(std::env::current_dir().unwrap(), process_folder);
}

#[cfg(unix)]
#[test]
fn a_child_process_has_the_platforms_folder_and_streams() {
    let (mut octave, platform, _folder) = fresh();
    octave.run("mkdir only; system ('ls; echo trouble >&2; cat'); ls -1").unwrap();
    assert_eq!(platform.take_output(), "only\nonly\n");
    assert_eq!(platform.take_errors(), "trouble\n");
}

#[test]
fn an_interrupt_stops_only_its_own_interpreter() {
    for jit in [JitMode::default(), JitMode::Off] {
        let (mut other, other_platform, folder) = fresh();
        let platform = CapturingPlatform::new(&folder).unwrap();
        let endless = thread::spawn({
            let platform = platform.clone();
            move || {
                let mut octave = Interpreter::with_platform(platform);
                octave.set_jit(jit);
                let stop = octave.run("disp (1); k = 0; while true, k += 1; end").unwrap_err();
                assert_eq!(stop.kind, ErrorKind::Interrupt);
                octave.run("disp (k > 0)").unwrap();
            }
        });
        // An interrupt that is pending for the other interpreter must not end this loop.
        other_platform.interrupt().request();
        while platform.take_output().is_empty() && !endless.is_finished() {
            thread::sleep(Duration::from_millis(10));
        }
        thread::sleep(Duration::from_millis(300));
        assert!(!endless.is_finished());
        assert_eq!(other.run("while true, end").unwrap_err().kind, ErrorKind::Interrupt);
        platform.interrupt().request();
        other.run("for k = 1:1000, x = k; end").unwrap();
        endless.join().unwrap();
        assert_eq!(platform.take_output(), "1\n");
    }
}

#[test]
fn a_statement_hook_sees_every_statement_and_can_stop_one() {
    let (mut octave, _platform, _folder) = fresh();
    let lines = Rc::new(RefCell::new(Vec::new()));
    let seen = lines.clone();
    octave.set_statement_hook(Some(Box::new(move |host| {
        seen.borrow_mut().push(host.location().position().0);
        let is_due = host.variable("k").and_then(|k| k.as_f64()) == Some(5000.0);
        if is_due { Err(Error::new("stopped")) } else { Ok(()) }
    })));
    // The loop is long enough that it would be compiled without a hook.
    let code = "total = 0;\nfor k = 1:9000\n  total += 1;\nend";
    assert_eq!(octave.run(code).unwrap_err().message, "stopped");
    assert_eq!(lines.take(), [vec![1, 2], vec![3; 5000]].concat());
    assert_eq!(octave.get("total").unwrap().as_f64(), Some(4999.0));
    octave.set_statement_hook(None);
    octave.run(code).unwrap();
    assert!(lines.take().is_empty());
}
