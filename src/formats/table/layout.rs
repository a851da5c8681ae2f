//! Finds a table's lines, its separator and where its numbers start.

use super::cell::{Cell, Separator};

/// How many lines decide the separator.
const SAMPLE_LINES: usize = 200;

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    pub text: &'a str,
}

impl Line<'_> {
    pub fn is_comment(self) -> bool {
        starts_comment(self.text.trim_ascii_start())
    }
}

fn starts_comment(text: &str) -> bool {
    let is_spreadsheet_error = || {
        ["#N/A", "#DIV/", "#VALUE!", "#NUM!", "#REF!", "#NAME?"]
            .iter()
            .any(|code| text.starts_with(code))
    };
    text.starts_with(['%', '#']) && !is_spreadsheet_error()
}

/// A line without the comment at its end.
pub fn before_comment(line: &str) -> &str {
    let mut marks = memchr::memchr2_iter(b'%', b'#', line.as_bytes());
    marks
        .find(|&at| line[..at].ends_with([' ', '\t']) && starts_comment(&line[at..]))
        .map_or(line, |at| &line[..at])
}

/// Every line, whichever of LF, CR LF and CR ends it.
pub fn all_lines(mut text: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::from_fn(move || {
        (!text.is_empty()).then_some(())?;
        let (line, rest) =
            text.split_at(memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len()));
        text = rest.strip_prefix("\r\n").unwrap_or(rest.get(1..).unwrap_or(""));
        Some(line)
    })
}

/// The lines after the first `skipped` that hold more than blanks and separators.
pub fn filled_lines(text: &str, skipped: usize) -> impl Iterator<Item = Line<'_>> + Clone {
    let is_filler = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"' | '\x1a' | '\0');
    // Excel's note of its separator and the fences of a pasted Markdown block are no part of the
    // table.
    let lines = all_lines(text).zip(1..).filter(|(line, number)| {
        !(*number == 1 && line.starts_with("sep=") || line.starts_with("```"))
    });
    lines
        .skip(skipped)
        .map(|(text, number)| Line { number, text })
        .filter(move |line| !line.text.chars().all(is_filler))
}

/// How many cells of a line are numbers and text, and how far its last filled cell is.
#[derive(Clone, Copy, Default)]
struct Census {
    numbers: usize,
    texts: usize,
    width: usize,
    starts_with_text: bool,
}

impl Census {
    fn of(line: Line, separator: &Separator) -> Self {
        let mut census = Self::default();
        for (index, text) in separator.cells(before_comment(line.text)).into_iter().enumerate() {
            match Cell::read(text) {
                Cell::Empty => continue,
                // Between blanks a comma could as well part two numbers.
                Cell::CommaNumber(_) | Cell::Ambiguous(_) if *separator == Separator::Blanks => {
                    census.texts += 1
                }
                Cell::Text => {
                    census.starts_with_text |= census.width == 0;
                    census.texts += 1;
                }
                _ => census.numbers += 1,
            }
            census.width = index + 1;
        }
        census
    }
}

/// The separator that makes the most sense of the lines. One that is `given` stands unless it makes
/// none.
pub fn find_separator<'a>(
    lines: impl Iterator<Item = Line<'a>>,
    given: Option<Separator>,
) -> Separator {
    let has_digits =
        |line: &Line| !line.is_comment() && line.text.bytes().any(|byte| byte.is_ascii_digit());
    let sample: Vec<Line> = lines.filter(has_digits).take(SAMPLE_LINES).collect();
    let censuses = |separator: &Separator| {
        Vec::from_iter(sample.iter().map(|&line| Census::of(line, separator)))
    };
    let clean_lines =
        |separator: &Separator| censuses(separator).iter().filter(|line| line.texts == 0).count();
    // A semicolon that only ends the rows, as in a matrix pasted from a script, parts nothing.
    let parts_cells = |byte: &u8| {
        let is_parted =
            |line: &&Line| line.text.trim().trim_end_matches(';').as_bytes().contains(byte);
        2 * sample.iter().filter(is_parted).count() >= sample.len().max(1)
    };
    let candidates = b";\t,|"
        .iter()
        .copied()
        .filter(parts_cells)
        .map(Separator::byte)
        .chain([Separator::Blanks]);
    // Where columns of text leave few lines clean, the earliest candidate that finds numbers in
    // most lines wins.
    let rank = |separator: &Separator| match clean_lines(separator) {
        clean if 2 * clean >= sample.len() => (clean, 0),
        _ => (0, censuses(separator).iter().filter(|line| line.numbers > 0).count()),
    };
    let best = candidates.rev().max_by_key(rank).unwrap_or(Separator::Blanks);
    given.filter(|given| 2 * clean_lines(given) >= rank(&best).0).unwrap_or(best)
}

/// Whether tabs only line the columns up, so that two together do not mean an empty cell.
pub fn tabs_are_padding<'a>(lines: impl Iterator<Item = Line<'a>>) -> bool {
    let mut counts = lines.take(SAMPLE_LINES).map(|line| line.text.matches('\t').count());
    let first = counts.next();
    counts.any(|count| Some(count) != first)
}

/// How many of the lines are titles, column names and comments above the numbers.
pub fn count_header<'a>(
    lines: impl Iterator<Item = Line<'a>> + Clone,
    separator: &Separator,
) -> usize {
    let census = |line: Line| {
        if line.is_comment() { Census::default() } else { Census::of(line, separator) }
    };
    let wordy = lines.clone().take_while(|&line| census(line).numbers == 0).count();
    let sample: Vec<Census> = lines.skip(wordy).take(SAMPLE_LINES).map(census).collect();
    let Some(typical) = sample.iter().rfind(|line| line.numbers > 0).filter(|_| sample.len() > 1)
    else {
        return wordy;
    };
    let body = sample[sample.len() / 2..].iter().filter(|line| line.numbers > 0);
    let (width, texts) = body.fold((0, typical.texts), |(width, texts), line| {
        (width.max(line.width), texts.min(line.texts))
    });
    // A line such as "Run 3" has a number too. One that is shaped like the data is data, even if a
    // cell is spoilt.
    let is_heading = |line: &&Census| {
        line.numbers == 0
            || line.texts > texts
                && (line.starts_with_text && line.width != width
                    || line.texts > line.numbers + texts)
    };
    wordy + sample[..sample.len() - 1].iter().take_while(is_heading).count()
}
