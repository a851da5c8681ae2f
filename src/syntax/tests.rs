//! How ambiguous text is read, and how faulty text is refused.

use super::ast::StmtKind;
use super::{parse, parse_interactive, unparse};
use crate::error::{Error, ErrorKind, Source};
use crate::limits::with_large_stack;

/// The expression statements of `text`, in their printed form.
fn reading(text: &str) -> String {
    let program =
        parse(&Source::new("test", None, text)).unwrap_or_else(|error| panic!("{text}: {error}"));
    let expressions = program.body.iter().filter_map(|statement| match &statement.kind {
        StmtKind::Expr { expr, .. } => Some(unparse(expr)),
        _ => None,
    });
    expressions.collect::<Vec<_>>().join(" / ")
}

fn refusal(text: &str) -> Error {
    parse_interactive(&Source::new("test", None, text)).expect_err(text)
}

#[test]
fn blanks_and_quotes_are_read_by_context() {
    for (text, expected) in [
        ("[a -b]", "[a, -b]"),
        ("[a - b]", "[a - b]"),
        ("[v' v']", "[v', v']"),
        ("[v ']']", "[v, ']']"),
        ("[f (1)]", "[f, (1)]"),
        ("c{a -1}", "c {a - 1}"),
        ("{@(x) x +1, @(y) y @sin}", "{@(x)x + 1, @(y)y, @sin}"),
        ("[~ k] = max(v)", "[~, k] = max (v)"),
        ("v([1 end -1])", "v ([1, end, -1])"),
        ("1./v", "1 ./ v"),
        ("5--3", "5 - -3"),
        ("a++ + b", "a++ + b"),
        ("[a ...\n % note\n b\r\n c,d\r]", "[a, b; c, d]"),
        ("%{\n junk '\n%}\na", "a"),
        ("s.end =\u{a0}2**3", "s.end = 2 ^ 3"),
    ] {
        assert_eq!(reading(text), expected, "{text}");
    }
}

#[test]
fn commands_become_calls() {
    for (text, expected) in [
        ("hold on, clear all % note", "hold ('on') / clear ('all')"),
        ("strcat a(1, 2) 'b c'", "strcat ('a(1, 2)', 'b c')"),
        ("disp 你好", "disp ('你好')"),
        ("disp -5", "disp ('-5')"),
        ("x = 1; x -5", "x = 1 / x - 5"),
        ("a - 1", "a - 1"),
    ] {
        assert_eq!(reading(text), expected, "{text}");
    }
}

#[test]
fn functions_may_go_without_end() {
    let program =
        parse(&Source::new("test", None, "function a\nif x, end\nfunction b\ny")).unwrap();
    assert_eq!(program.body.len(), 2);
}

#[test]
fn open_constructs_are_incomplete() {
    for text in ["if x", "[1 2", "f(1,", "x = 1 + ...", "%{\ntext", "function f(x)\n", "do\nx"] {
        assert_eq!(refusal(text).kind, ErrorKind::Incomplete, "{text}");
    }
    for text in ["1 +", "x = 'a", "end", "if x, endwhile", "1 = 2", "[~, 1]", "if x, 1 2"] {
        assert_eq!(refusal(text).kind, ErrorKind::Syntax, "{text}");
    }
}

#[test]
fn an_unclosed_block_is_found_by_its_indentation() {
    let error = refusal("for k = 1:3\n  if k\n    k\nend\n");
    assert_eq!(error.related.as_ref().map(|(opener, _)| opener.position()), Some((2, 3)));
}

#[test]
fn full_width_punctuation_is_named() {
    let hint = refusal("data = load（'a.txt'）").hint.clone().unwrap();
    assert!(hint.contains('（') && hint.contains("ASCII ("), "{hint}");
}

#[test]
fn depth_is_limited() {
    with_large_stack(|| {
        let nested = |depth: usize| format!("{}7{}", "(".repeat(depth), ")".repeat(depth));
        assert_eq!(reading(&nested(1000)), nested(1000));
        assert!(refusal(&nested(1001)).message.contains("nested"));
        assert!(refusal(&"if x\n".repeat(1001)).message.contains("nested"));
        assert!(refusal(&"x+".repeat(20_000)).message.contains("too long"));
    });
}
