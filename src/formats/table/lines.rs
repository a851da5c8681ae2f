//! Cuts text into the rows of a table.

/// How far a quoted cell may reach beyond the line on which it starts.
const MAX_QUOTED_BYTES: usize = 1 << 15;

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    pub text: &'a str,
}

impl Line<'_> {
    pub fn is_blank(self) -> bool {
        self.text.chars().all(|c| c.is_whitespace() || matches!(c, '\x1a' | '\0'))
    }

    /// Whether the line holds anything besides blanks and separators.
    pub fn is_filled(self) -> bool {
        !self
            .text
            .chars()
            .all(|c| c.is_whitespace() || matches!(c, ',' | ';' | '"' | '\x1a' | '\0'))
    }
}

/// The first line, and the text after its LF, CR LF or CR. The search for the end begins at
/// `start`.
fn split_line(text: &str, start: usize) -> (&str, &str) {
    let end = memchr::memchr2(b'\n', b'\r', &text.as_bytes()[start..]);
    let (line, rest) = text.split_at(end.map_or(text.len(), |end| start + end));
    (line, rest.strip_prefix("\r\n").unwrap_or(rest.get(1..).unwrap_or("")))
}

/// Every line, whichever of LF, CR LF and CR ends it.
pub fn all_lines(mut text: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::from_fn(move || {
        (!text.is_empty()).then_some(())?;
        let line;
        (line, text) = split_line(text, 0);
        Some(line)
    })
}

/// Where a quoted cell that holds a line break ends, if one opens in `text[start..end]`.
fn end_of_open_quote(text: &[u8], start: usize, end: usize) -> Option<usize> {
    let is_edge = |byte: Option<&u8>| byte.is_none_or(|byte| b",;\t| \r\n".contains(byte));
    let reach = &text[start..text.len().min(end + MAX_QUOTED_BYTES)];
    let mut quotes = memchr::memchr_iter(b'"', reach).map(|at| start + at).peekable();
    while let Some(opening) = quotes.next().filter(|&at| at < end) {
        if !is_edge(text[..opening].last()) {
            continue;
        }
        let mut closing = quotes.next()?;
        while quotes.next_if_eq(&(closing + 1)).is_some() {
            closing = quotes.next()?;
        }
        if closing > end {
            return is_edge(text.get(closing + 1)).then_some(closing + 1);
        }
    }
    None
}

/// The rows after the first `skipped`. A row is a line, unless a quoted cell holds line breaks.
pub fn rows(mut text: &str, skipped: usize) -> impl Iterator<Item = Line<'_>> + Clone {
    let has_quotes = text.contains('"');
    let mut next_number = 1;
    let rows = std::iter::from_fn(move || {
        (!text.is_empty()).then_some(())?;
        let number = next_number;
        let (mut row, mut rest) = split_line(text, 0);
        let mut searched = 0;
        while has_quotes
            && row[searched..].contains('"')
            && let Some(end) = end_of_open_quote(text.as_bytes(), searched, row.len())
        {
            (row, rest) = split_line(text, end);
            searched = end;
        }
        next_number += if searched == 0 { 1 } else { all_lines(row).count() };
        text = rest;
        Some(Line { number, text: row })
    });
    // Excel's `sep=` line and the fences of a pasted Markdown block are not part of the table.
    let is_note = |line: &Line| line.number == 1 && line.text.starts_with("sep=");
    rows.filter(move |line| !is_note(line) && !line.text.starts_with("```")).skip(skipped)
}
