//! Finds a table's separator, its comments and where its numbers start.

use super::cell::{Cell, Separator, is_missing_value, is_spreadsheet_error};
use super::lines::Line;

/// How many lines decide the layout.
const SAMPLE_LINES: usize = 200;

/// Whether text starts with `%` or `#`, as both comments and some labels do.
fn has_comment_mark(text: &str) -> bool {
    let text = text.trim_ascii_start();
    text.starts_with(['%', '#']) && !is_spreadsheet_error(text)
}

/// How the lines of a table are cut into cells.
#[derive(Clone, Copy)]
pub struct Syntax<'a> {
    pub separator: &'a Separator,
    /// Whether every cell must be a number, so that `%` and `#` can only start comments.
    pub is_numeric: bool,
}

impl Syntax<'_> {
    /// A line without its trailing comment. The mark in `Room #1` or `5 %` does not start one.
    pub fn before_comment(self, line: &str) -> &str {
        let is_number = |cell: &&str| Cell::read(cell).is_number();
        let starts_comment = |at: &usize| {
            let before = self.separator.cells(&line[..*at]);
            let after = self.separator.cells(&line[*at..]);
            let is_prose = match (before.last(), after.first()) {
                (Some(&""), Some(words)) => words[1..].starts_with(' '),
                (Some(cell), Some(words)) => is_number(cell) && words.len() > 1,
                _ => false,
            };
            before.iter().any(is_number)
                && (self.is_numeric
                    || *self.separator == Separator::Blanks
                    || is_prose && !after.iter().any(is_number))
        };
        let marks = memchr::memchr2_iter(b'%', b'#', line.as_bytes())
            .filter(|&at| line[..at].ends_with([' ', '\t']) && has_comment_mark(&line[at..]));
        // Each mark costs a pass over the line, so only the first few are tried.
        marks.take(8).find(starts_comment).map_or(line, |at| &line[..at])
    }

    fn cell_counts(self, line: Line) -> CellCounts {
        let cells = self.separator.cells(self.before_comment(line.text));
        let indent = cells.iter().take_while(|cell| cell.is_empty()).count();
        let mut cell_counts = CellCounts { cells: cells.len(), indent, ..CellCounts::default() };
        for (index, text) in cells.into_iter().enumerate() {
            match Cell::read(text) {
                Cell::Empty => continue,
                // With blanks as the separator, a comma could equally separate two numbers.
                Cell::CommaNumber(_) | Cell::Ambiguous(_)
                    if *self.separator == Separator::Blanks =>
                {
                    cell_counts.texts += 1
                }
                Cell::Text if is_missing_value(text) => cell_counts.missing += 1,
                Cell::Text => {
                    cell_counts.starts_with_text |= cell_counts.width == 0;
                    cell_counts.texts += 1;
                }
                _ => {
                    cell_counts.starts_with_number |= index == 0;
                    cell_counts.numbers += 1;
                }
            }
            cell_counts.width = index + 1;
        }
        cell_counts
    }
}

/// Counts of the kinds of cell in a line.
#[derive(Clone, Copy, Default)]
struct CellCounts {
    cells: usize,
    numbers: usize,
    texts: usize,
    /// Cells such as `N/A`.
    missing: usize,
    /// The number of empty cells before the first filled one.
    indent: usize,
    /// The number of cells up to the last filled one.
    width: usize,
    starts_with_text: bool,
    starts_with_number: bool,
}

/// Tells comments from rows whose label starts with `%` or `#`, such as `# of rooms,3,4`.
pub struct Comments<'a> {
    syntax: Syntax<'a>,
    /// The first typical row of numbers without a comment mark, if there is one.
    model: Option<(Line<'a>, CellCounts)>,
    /// Whether the rows start with labels.
    has_labels: bool,
    /// The line at which the comments at the top of the file end.
    preamble_end: usize,
}

impl<'a> Comments<'a> {
    pub fn new<'t: 'a>(
        lines: impl Iterator<Item = Line<'t>>,
        syntax: Syntax<'a>,
        starts_at_top: bool,
    ) -> Self {
        let needed = if syntax.is_numeric { 0 } else { SAMPLE_LINES };
        let unmarked = lines.filter(|line| !has_comment_mark(line.text)).take(needed);
        let mut rows: Vec<_> = unmarked.map(|line| (line, syntax.cell_counts(line))).collect();
        let preamble_end = rows.first().filter(|_| starts_at_top).map_or(0, |row| row.0.number);
        rows.retain(|(_, cell_counts)| cell_counts.numbers > 0);
        let usual_cells = rows.get(rows.len() / 2).map(|(_, cell_counts)| cell_counts.cells);
        Self {
            syntax,
            preamble_end,
            has_labels: 2 * rows.iter().filter(|row| row.1.starts_with_text).count() >= rows.len(),
            model: rows.into_iter().find(|(_, cell_counts)| Some(cell_counts.cells) == usual_cells),
        }
    }

    #[inline]
    pub fn is_comment(&self, line: Line) -> bool {
        has_comment_mark(line.text) && (self.syntax.is_numeric || !self.is_shaped_like_data(line))
    }

    #[cold]
    fn is_shaped_like_data(&self, line: Line) -> bool {
        let cell_counts = self.syntax.cell_counts(line);
        let cells = self.syntax.separator.cells(line.text);
        let label = cells.first().and_then(|label| label.get(1..)).unwrap_or_default().trim();
        let is_blank_separated = *self.syntax.separator == Separator::Blanks;
        if cell_counts.cells < 2 || is_blank_separated && label.is_empty() {
            return false;
        }
        let Some((model_line, model)) = self.model else { return cell_counts.numbers > 0 };
        // Prose has a space after its commas.
        let is_spaced_alike = is_blank_separated
            || !line.text[cells[0].len()..].contains(", ")
            || model_line.text.contains(", ");
        let fits =
            cell_counts.cells == model.cells || !is_blank_separated && cell_counts.numbers > 0;
        if self.has_labels {
            return fits
                && is_spaced_alike
                && (cell_counts.numbers > 0 || cell_counts.texts <= model.texts);
        }
        // Among rows of numbers, a mark before a number is a row that was commented out.
        cell_counts.cells == model.cells
            && is_spaced_alike
            && !is_blank_separated
            && line.number > self.preamble_end
            && cell_counts.numbers > 0
            && Cell::read(label) == Cell::Text
    }
}

/// The separator that parses the lines best, among blanks and the `candidates`. A `given` separator
/// is kept unless it parses far fewer lines.
pub fn find_separator<'a>(
    lines: impl Iterator<Item = Line<'a>> + Clone,
    given: Option<Separator>,
    candidates: &[u8],
    is_numeric: bool,
) -> Separator {
    let with_digits = lines.filter(|line| line.text.bytes().any(|byte| byte.is_ascii_digit()));
    let unmarked = with_digits.clone().filter(|line| !has_comment_mark(line.text));
    let mut sample: Vec<Line> = unmarked.take(SAMPLE_LINES).collect();
    if sample.is_empty() {
        sample.extend(with_digits.take(SAMPLE_LINES));
    }
    let count_lines = |separator: &Separator, counts: fn(CellCounts) -> bool| {
        sample
            .iter()
            .filter(|&&line| counts(Syntax { separator, is_numeric }.cell_counts(line)))
            .count()
    };
    let clean_lines = |separator: &Separator| count_lines(separator, |line| line.texts == 0);
    // A semicolon that only ends the rows, as in a matrix pasted from a script, is not a separator.
    let separates_cells = |byte: &u8| {
        let is_separated =
            |line: &&Line| line.text.trim().trim_end_matches(';').as_bytes().contains(byte);
        2 * sample.iter().filter(is_separated).count() >= sample.len().max(1)
    };
    // Beside another separator, colons belong to times of day.
    let is_in_times = |byte: u8| byte == b':' && b",;\t".iter().any(separates_cells);
    let candidates = candidates.iter().copied().filter(|&byte| !is_in_times(byte));
    let candidates = candidates.filter(separates_cells).map(Separator::byte);
    // Where columns of text leave few lines clean, the earliest candidate that finds numbers in
    // most lines wins.
    let rank = |separator: &Separator| match clean_lines(separator) {
        clean if 2 * clean >= sample.len() => (clean, 0),
        _ => (0, count_lines(separator, |line| line.numbers > 0)),
    };
    let best = candidates.chain([Separator::Blanks]).rev().max_by_key(rank);
    let best = best.unwrap_or(Separator::Blanks);
    given.filter(|given| 2 * clean_lines(given) >= rank(&best).0).unwrap_or(best)
}

/// Finds a cell such as `1,5` and its line number, if most lines with commas look like `1,5 2,5`.
/// Split at their commas, such lines would give wrong numbers around a text cell `5 2`.
pub fn find_spaced_decimal_comma<'a>(
    lines: impl Iterator<Item = Line<'a>>,
) -> Option<(usize, &'a str)> {
    let has_comma =
        |cell: &&str| matches!(Cell::read(cell), Cell::CommaNumber(_) | Cell::Ambiguous(_));
    let suspect = |line: &Line<'a>| {
        let text =
            Syntax { separator: &Separator::Blanks, is_numeric: false }.before_comment(line.text);
        let text = text.trim_end().trim_end_matches(';');
        let cells = Separator::Blanks.cells(text);
        let with_commas: Vec<&str> = cells.iter().copied().filter(has_comma).collect();
        // One such cell beside text is more likely a label and a value, as in `Room 1,5`.
        let is_numeric =
            with_commas.len() > 1 || cells.iter().all(|cell| Cell::read(cell).is_number());
        let fails_at_commas =
            || Separator::byte(b',').cells(text).iter().any(|cell| Cell::read(cell) == Cell::Text);
        let first =
            with_commas.first().filter(|_| cells.len() > 1 && is_numeric && fails_at_commas())?;
        Some((line.number, *first))
    };
    let mut sample: Vec<Line> = lines.take(SAMPLE_LINES).collect();
    sample.retain(|line| line.text.contains(',') && !has_comment_mark(line.text));
    let suspects: Vec<_> = sample.iter().filter_map(suspect).collect();
    suspects.first().copied().filter(|_| 2 * suspects.len() >= sample.len())
}

/// Whether tabs only align the columns, so that two in a row do not mean an empty cell.
pub fn tabs_are_padding<'a>(lines: impl Iterator<Item = Line<'a>>) -> bool {
    let mut counts = lines.take(SAMPLE_LINES).map(|line| line.text.matches('\t').count());
    let first = counts.next();
    counts.any(|count| Some(count) != first)
}

/// How many of the lines are titles, column names and comments above the numbers.
pub fn count_header<'a>(
    lines: impl Iterator<Item = Line<'a>> + Clone,
    comments: &Comments,
) -> usize {
    let cell_counts = |line: Line| {
        if comments.is_comment(line) {
            CellCounts::default()
        } else {
            comments.syntax.cell_counts(line)
        }
    };
    let mut header: Vec<CellCounts> =
        lines.clone().map(cell_counts).take_while(|line| line.numbers == 0).collect();
    let sample: Vec<CellCounts> =
        lines.skip(header.len()).take(SAMPLE_LINES).map(cell_counts).collect();
    let Some(typical) = sample.iter().rfind(|line| line.numbers > 0) else { return header.len() };
    let body = sample[sample.len() / 2..].iter().filter(|line| line.numbers > 0);
    let (width, texts) = body.fold((0, typical.texts), |(width, texts), line| {
        (width.max(line.width), texts.min(line.texts))
    });
    let has_separators = *comments.syntax.separator != Separator::Blanks;
    // A line such as "Run 3" contains a number too. A line shaped like the data counts as data,
    // even if some of its cells are invalid.
    let is_heading = |line: &&CellCounts| {
        let starts_as_data =
            line.starts_with_number && line.cells == typical.cells && has_separators;
        line.numbers == 0
            || line.texts > texts
                && !starts_as_data
                && (line.starts_with_text && line.width != width
                    || line.texts > line.numbers + line.missing + texts)
    };
    header.extend(sample[..sample.len() - 1].iter().take_while(is_heading));
    // A row in which every value is missing has no number, but is data all the same.
    let names_at = header.iter().position(|line| line.texts > texts && line.width >= width);
    let is_data = |(index, line): &(usize, &CellCounts)| {
        line.cells == typical.cells
            && line.texts <= texts
            && (line.texts == 0 || line.indent == typical.indent)
            && (line.missing > 0 || line.texts > 0 && names_at.is_some_and(|at| at < *index))
    };
    header.len() - header.iter().enumerate().rev().take_while(is_data).count()
}
