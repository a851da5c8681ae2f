//! From Octave's dialect of regular expressions to that of `fancy_regex`.

use std::fmt::Write;
use std::iter::Peekable;
use std::str::Chars;

const WORD: &str = "0-9A-Za-z_";

/// What the translation depends on, besides the pattern.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Dialect {
    /// In single quotes, `\b` is a backspace.
    pub single_quoted: bool,
    /// Whether `$` has to match before a last line end too. That needs the slower engine.
    pub ends_in_newline: bool,
}

pub struct Translation {
    pub pattern: String,
    /// Each name with the number of its group. One name may stand for several groups.
    pub names: Vec<(String, usize)>,
}

pub fn translate(pattern: &str, dialect: Dialect) -> Translation {
    let mut translator = Translator {
        input: pattern.chars().peekable(),
        output: String::new(),
        names: Vec::new(),
        groups: 0,
        dialect,
    };
    while let Some(character) = translator.input.next() {
        match character {
            '\\' => translator.escape(false),
            '[' => translator.class(),
            '(' => translator.group(),
            '{' if !translator.at_repetition() => translator.literal('{'),
            '$' if dialect.ends_in_newline => translator.output.push_str(r"(?:$|(?=\n\z))"),
            _ => translator.output.push(character),
        }
    }
    Translation { pattern: translator.output, names: translator.names }
}

struct Translator<'a> {
    input: Peekable<Chars<'a>>,
    output: String,
    names: Vec<(String, usize)>,
    groups: usize,
    dialect: Dialect,
}

impl Translator<'_> {
    fn literal(&mut self, character: char) {
        if character.is_alphanumeric() {
            self.output.push(character);
        } else {
            let _ = write!(self.output, r"\x{{{:X}}}", u32::from(character));
        }
    }

    fn skip(&mut self, expected: &str) -> bool {
        let found = self.input.clone().take(expected.len()).eq(expected.chars());
        if found {
            self.input.nth(expected.len() - 1);
        }
        found
    }

    /// Reads up to `end`, and passes over it.
    fn until(&mut self, end: char) -> String {
        self.input.by_ref().take_while(|&character| character != end).collect()
    }

    /// Whether the `{` just read starts `{2}`, `{2,}` or `{2,3}`.
    fn at_repetition(&self) -> bool {
        let mut ahead = self.input.clone();
        ahead.next().is_some_and(|first| first.is_ascii_digit())
            && ahead.find(|&next| !next.is_ascii_digit() && next != ',') == Some('}')
    }

    /// Named groups become plain ones, since `fancy_regex` wants each name once.
    fn group(&mut self) {
        self.output.push('(');
        let mut ahead = self.input.clone();
        match (ahead.next(), ahead.next(), ahead.next()) {
            (Some('?'), Some('<'), Some('=' | '!')) => {}
            _ if self.skip("?<") || self.skip("?P<") => {
                self.groups += 1;
                let name = self.until('>');
                self.names.push((name, self.groups));
            }
            _ if self.skip("?#") => {
                self.until(')');
                self.output.pop();
            }
            (Some('?'), ..) => {}
            _ => self.groups += 1,
        }
    }

    /// `\w`, `\d` and `\s` mean ASCII only.
    fn escape(&mut self, in_class: bool) {
        let Some(letter) = self.input.next() else { return self.output.push('\\') };
        let members = match letter.to_ascii_lowercase() {
            'w' => Some(WORD),
            'd' => Some("0-9"),
            's' => Some(r"\t-\r\x20"),
            _ => None,
        };
        match letter {
            _ if let Some(members) = members => {
                self.output.extend([
                    "[",
                    if letter.is_uppercase() { "^" } else { "" },
                    members,
                    "]",
                ]);
            }
            'b' if in_class || self.dialect.single_quoted => self.literal('\x08'),
            '<' if !in_class => self.output.extend(["(?<![", WORD, "])"]),
            '>' if !in_class => self.output.extend(["(?![", WORD, "])"]),
            'o' => self.code(8, 3),
            '0' => self.code(8, 2),
            'x' => self.code(16, 2),
            'k' if self.skip("<") => {
                let name = self.until('>');
                let number = self
                    .names
                    .iter()
                    .find(|(known, _)| *known == name)
                    .map_or(name, |(_, number)| number.to_string());
                self.output.extend([r"\k<", &number, ">"]);
            }
            'p' | 'P' if self.skip("{") => {
                let property = self.until('}');
                let _ = write!(self.output, r"\{letter}{{{property}}}");
            }
            'a' | 'e' | 'f' | 'n' | 'r' | 't' | 'v' => self.output.extend(['\\', letter]),
            '1'..='9' | 'A' | 'b' | 'B' | 'K' | 'z' | 'Z' if !in_class => {
                self.output.extend(['\\', letter])
            }
            _ => self.literal(letter),
        }
    }

    /// A character given by its code, in braces or in at most `most` digits.
    fn code(&mut self, radix: u32, most: usize) {
        let digits: String = match self.skip("{") {
            true => self.until('}'),
            false => std::iter::from_fn(|| self.input.next_if(|digit| digit.is_digit(radix)))
                .take(most)
                .collect(),
        };
        self.literal(
            u32::from_str_radix(&digits, radix).ok().and_then(char::from_u32).unwrap_or('\0'),
        );
    }

    /// In a class, `[`, `&&` and `--` are plain, and so is a `-` that cannot make a range.
    fn class(&mut self) {
        self.output.push_str(if self.input.next_if_eq(&'^').is_some() { "[^" } else { "[" });
        let start = self.output.len();
        let mut can_start_range = false;
        while let Some(character) = self.input.next() {
            let is_range_end = self.output.ends_with('-');
            match character {
                ']' if self.output.len() > start => return self.output.push(']'),
                '[' if self.skip(":") => {
                    let name = self.until(']');
                    self.output.extend(["[:", &name, "]"]);
                }
                '-' if can_start_range && !self.at_class_end_or_shorthand() => {
                    self.output.push('-')
                }
                '\\' => self.escape(true),
                _ => self.literal(character),
            }
            can_start_range = !is_range_end && !self.output.ends_with([']', '-']);
        }
    }

    fn at_class_end_or_shorthand(&self) -> bool {
        let mut ahead = self.input.clone();
        matches!(
            (ahead.next(), ahead.next()),
            (Some(']'), _) | (Some('\\'), Some('w' | 'W' | 'd' | 'D' | 's' | 'S'))
        )
    }
}
