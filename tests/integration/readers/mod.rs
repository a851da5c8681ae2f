//! Each reader of untrusted bytes, as a function that must return for any input. The fuzzer shares
//! these.

use std::cell::RefCell;

use mini_octave::error::Source;
use mini_octave::formats::table::{self, Gaps, Options};
use mini_octave::formats::{saved, scanf};
use mini_octave::limits::with_large_stack;
use mini_octave::value::Array;
use mini_octave::{Interpreter, Value, display, syntax};

pub type Reader = fn(&[u8]);

pub fn named(name: &str) -> Option<Reader> {
    Some(match name {
        "parser" => parser,
        "printf" => printf,
        "scanf" => scanf,
        "regex" => regex,
        "table" => table,
        "mat" => |input| drop(saved::read(input)),
        _ => return None,
    })
}

/// A template, and the text after the first newline.
fn split(input: &[u8]) -> (Value, &[u8]) {
    let mut parts = input.splitn(2, |&byte| byte == b'\n');
    (Value::text(parts.next().unwrap_or_default()), parts.next().unwrap_or_default())
}

fn parser(input: &[u8]) {
    let source = Source::new("input", None, String::from_utf8_lossy(input));
    let parse = || {
        for statement in syntax::parse(&source).map(|program| program.body).unwrap_or_default() {
            if let syntax::ast::StmtKind::Expr { expr, .. } = statement.kind {
                syntax::unparse(&expr);
            }
        }
        drop(syntax::parse_interactive(&source));
    };
    // Allocating the large stack takes far longer than a short parse.
    if input.len() < 500 { parse() } else { with_large_stack(parse) }
}

fn printf(input: &[u8]) {
    let (template, rest) = split(input);
    // Huge widths are honoured while memory lasts, which is slow but not a bug.
    if input.windows(7).any(|run| run.iter().all(u8::is_ascii_digit)) {
        return;
    }
    let number = |bytes: &[u8; 8]| {
        Some(f64::from_le_bytes(*bytes)).filter(|x| !input.contains(&b'*') || x.abs() < 1e6)
    };
    let numbers = Array::row(rest.as_chunks().0.iter().filter_map(number).collect());
    drop(display::sprintf(
        "sprintf",
        &template,
        &[numbers.into(), Value::text(rest), Value::empty(), (-1.5).into()],
    ));
}

fn scanf(input: &[u8]) {
    let (template, text) = split(input);
    drop(scanf::scanf("sscanf", text, &template, None));
    drop(scanf::scanf(
        "sscanf",
        text,
        &template,
        Some(&Array::row(vec![2.0, f64::INFINITY]).into()),
    ));
}

fn regex(input: &[u8]) {
    thread_local!(static INTERPRETER: RefCell<Interpreter> = RefCell::default());
    let (pattern, text) = split(input);
    INTERPRETER.with_borrow_mut(|interpreter| {
        interpreter.set("pattern", pattern);
        interpreter.set("subject", Value::text(text));
        drop(interpreter.run(
            "[a, b, c, d, e, f, g] = regexp(subject, pattern); regexprep(subject, pattern, \
             subject, 'once');",
        ));
    });
}

fn table(input: &[u8]) {
    let text = table::with_plain_separators(String::from_utf8_lossy(input));
    for gaps in [Gaps::Refuse, Gaps::Mark, Gaps::Keep(f64::NAN), Gaps::Pad(0.0)] {
        drop(table::read(&text, &Options { gaps, ..Options::default() }));
    }
}
