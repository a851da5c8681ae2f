//! Finding the `%!` blocks in a file.

pub struct Block {
    /// The block's first line, counted from 1.
    pub line: usize,
    /// The block's text, without the `%!` of each line.
    pub text: String,
}

/// A line that is not indented after its `%!` starts a block.
pub fn blocks(source: &str) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    for (line, text) in
        (1..).zip(source.lines()).filter_map(|(line, text)| Some((line, text.strip_prefix("%!")?)))
    {
        match blocks.last_mut() {
            _ if text.starts_with(|c: char| !c.is_whitespace()) => {
                blocks.push(Block { line, text: text.to_owned() })
            }
            Some(block) => block.text += &format!("\n{text}"),
            None => {}
        }
    }
    blocks
}

/// What an expected error or warning must match.
pub enum Expected<'a> {
    Anything,
    Pattern(&'a str),
    Identifier(&'a str),
}

impl Block {
    /// The bug that a test names in angle brackets.
    pub fn bug(&self) -> Option<&str> {
        let (kind, rest) = self.split_kind();
        match (kind, split_expected(rest).0) {
            ("test" | "assert", Expected::Pattern(bug)) => Some(bug),
            _ => None,
        }
    }

    /// Splits the block into its first word, such as `test`, and the rest.
    pub fn split_kind(&self) -> (&str, &str) {
        self.text
            .split_at(self.text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(self.text.len()))
    }
}

/// Splits a leading `<pattern>` or `id=ID` from code.
pub fn split_expected(text: &str) -> (Expected<'_>, &str) {
    let text = text.trim_start();
    if let Some((pattern, code)) = text.strip_prefix('<').and_then(|rest| rest.split_once('>')) {
        return (Expected::Pattern(pattern), code);
    }
    match text.strip_prefix("id=").and_then(|rest| rest.split_once(char::is_whitespace)) {
        Some((identifier, code)) => (Expected::Identifier(identifier), code),
        None => (Expected::Anything, text),
    }
}

impl Expected<'_> {
    /// Describes how a message and its identifier differ from what was expected, or returns `None`
    /// if they match.
    pub fn mismatch(&self, message: &str, identifier: &str) -> Option<String> {
        let matches =
            |pattern| fancy_regex::Regex::new(pattern).and_then(|regex| regex.is_match(message));
        match *self {
            Self::Pattern(pattern) if !matches(pattern).unwrap_or(false) => {
                Some(format!("expected <{pattern}>, but got <{message}>"))
            }
            Self::Identifier(expected) if expected != identifier => {
                Some(format!("expected id={expected}, but got id={identifier} <{message}>"))
            }
            _ => None,
        }
    }
}
