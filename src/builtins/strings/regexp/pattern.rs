//! Compiled patterns, their cache, and the search for matches.

use std::borrow::Cow;
use std::ops::Range;

use fancy_regex::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;

use super::translate::{Dialect, translate};
use crate::limits::check_interrupt;
use crate::runtime::prelude::*;
use crate::value::Quote;

/// The steps back that one search may take, besides [`BACKTRACKS_PER_BYTE`].
const BACKTRACK_LIMIT: usize = 10_000_000;
/// Moving on to the next start counts as a step back, so a long text needs more.
const BACKTRACKS_PER_BYTE: usize = 64;
const CACHE_CAPACITY: usize = 256;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Modifiers {
    pub once: bool,
    pub ignore_case: bool,
    dot_except_newline: bool,
    line_anchors: bool,
    free_spacing: bool,
    empty_matches: bool,
}

impl Modifiers {
    /// Returns whether `option` names a flag.
    pub fn set(&mut self, option: &str) -> bool {
        let (flag, on) = match option {
            "once" => (&mut self.once, true),
            "ignorecase" | "matchcase" => (&mut self.ignore_case, option == "ignorecase"),
            "dotexceptnewline" | "dotall" => (&mut self.dot_except_newline, option != "dotall"),
            "lineanchors" | "stringanchors" => (&mut self.line_anchors, option == "lineanchors"),
            "freespacing" | "literalspacing" => (&mut self.free_spacing, option == "freespacing"),
            "emptymatch" | "noemptymatch" => (&mut self.empty_matches, option == "emptymatch"),
            _ => return false,
        };
        *flag = on;
        true
    }
}

pub struct Match {
    pub whole: Range<usize>,
    /// From group 1 on. `None` for one that took no part.
    pub groups: Vec<Option<Range<usize>>>,
}

pub struct Pattern {
    function: &'static str,
    regex: Regex,
    flags: Modifiers,
    /// Each name with the number of its group.
    pub names: Vec<(String, usize)>,
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    function: &'static str,
    source: Vec<u8>,
    flags: Modifiers,
    dialect: Dialect,
    backtrack_limit: usize,
}

#[derive(Default)]
struct Cache(FxHashMap<Key, Rc<Pattern>>);

impl Pattern {
    /// The pattern `source`, compiled for a search of `subject`.
    pub fn new(
        cx: &mut Context,
        source: &Value,
        flags: Modifiers,
        subject: &[u8],
    ) -> Result<Rc<Self>> {
        let source = if source.is_empty() { &Value::text("") } else { source };
        let Value::Char(text, quote) = source else {
            bail!("{}: the pattern must be a string", cx.name)
        };
        let ends_in_newline = subject.ends_with(b"\n") && text.contains(&b'$');
        let key = Key {
            function: cx.name,
            source: text.to_vec(),
            flags,
            dialect: Dialect { single_quoted: *quote == Quote::Single, ends_in_newline },
            backtrack_limit: BACKTRACK_LIMIT
                .max(BACKTRACKS_PER_BYTE * subject.len().next_power_of_two()),
        };
        let Cache(cache) = cx.session().state();
        if let Some(pattern) = cache.get(&key) {
            return Ok(pattern.clone());
        }
        if cache.len() == CACHE_CAPACITY {
            cache.clear();
        }
        let pattern = Rc::new(Self::compile(&key)?);
        cache.insert(key, pattern.clone());
        Ok(pattern)
    }

    fn compile(key: &Key) -> Result<Self> {
        let Key { function, flags, .. } = *key;
        let source = str::from_utf8(&key.source)
            .map_err(|_| err!("{function}: the pattern is invalid UTF-8"))?;
        let translation = translate(source, key.dialect);
        let regex = RegexBuilder::new(&translation.pattern)
            .case_insensitive(flags.ignore_case)
            .dot_matches_new_line(!flags.dot_except_newline)
            .multi_line(flags.line_anchors)
            .ignore_whitespace(flags.free_spacing)
            .backtrack_limit(key.backtrack_limit)
            .build()
            .map_err(|error| match error {
                fancy_regex::Error::ParseError(_, reason) => {
                    err!("{function}: {reason} in the pattern '{source}'")
                }
                _ => err!("{function}: {error}"),
            })?;
        Ok(Self { function, regex, flags, names: translation.names })
    }

    pub fn matches(&self, subject: &[u8]) -> Result<Vec<Match>> {
        let text = &*searchable(subject);
        let mut matches = Vec::new();
        let mut from = 0;
        while from <= text.len() {
            check_interrupt()?;
            let found = self.find(text, from).map_err(|_| {
                err!("{}: the pattern takes too many steps to match", self.function)
                    .with_hint("avoid a repetition inside a repetition, as in (a*)*")
            });
            let Some(found) = found? else { break };
            from = found.whole.end;
            if found.whole.is_empty() {
                from += text[from..].chars().next().map_or(1, char::len_utf8);
            }
            if !found.whole.is_empty() || self.flags.empty_matches {
                matches.push(found);
                if self.flags.once {
                    break;
                }
            }
        }
        Ok(matches)
    }

    fn find(&self, text: &str, from: usize) -> fancy_regex::Result<Option<Match>> {
        if self.regex.captures_len() == 1 {
            return Ok(self
                .regex
                .find_from_pos(text, from)?
                .map(|found| Match { whole: found.range(), groups: Vec::new() }));
        }
        Ok(self.regex.captures_from_pos(text, from)?.and_then(|captures| {
            let mut ranges = captures.iter().map(|group| group.map(|group| group.range()));
            Some(Match { whole: ranges.next()??, groups: ranges.collect() })
        }))
    }
}

/// The text with a control character for each byte that is not UTF-8, so that offsets in it hold
/// for the bytes.
fn searchable(subject: &[u8]) -> Cow<'_, str> {
    let mended = |chunk: std::str::Utf8Chunk| {
        chunk.valid().to_owned() + &"\x1A".repeat(chunk.invalid().len())
    };
    str::from_utf8(subject)
        .map_or_else(|_| subject.utf8_chunks().map(mended).collect(), Cow::Borrowed)
}
