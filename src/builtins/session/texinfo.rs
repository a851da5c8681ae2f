//! Help that is written in Texinfo, as plain text.

/// The column before which filled lines end.
const WIDTH: usize = 72;

/// How far a definition, an example or a list is indented.
const STEP: usize = 5;

/// Braces that nest deeper than this are left as they are.
const MOST_NESTED: usize = 50;

/// The Texinfo in a help comment, if it has the marker line.
pub fn source_of(help: &str) -> Option<&str> {
    let (before, source) = help.split_once("-*- texinfo -*-")?;
    (!before.trim_start().contains('\n')).then_some(source)
}

/// Splits what stands in the braces that `text` starts with from what follows them.
fn braced(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix('{')?;
    let mut depth = 1;
    let mut bytes = inner.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'@' => _ = bytes.next(),
            b'{' => depth += 1,
            b'}' if depth == 1 => return Some((&inner[..at], &inner[at + 1..])),
            b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Splits the name of a command, whose `@` is gone, from what follows it.
fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()))
}

fn symbol(name: &str) -> Option<&'static str> {
    Some(match name {
        "dots" | "enddots" => "...",
        "result" => "⇒",
        "equiv" => "≡",
        "expansion" => "↦",
        "print" => "⊣",
        "error" => "error→",
        "bullet" => "•",
        "minus" => "−",
        "geq" => "≥",
        "leq" => "≤",
        "copyright" => "©",
        "tie" => " ",
        "comma" => ",",
        "atchar" => "@",
        "backslashchar" => "\\",
        "lbracechar" => "{",
        "rbracechar" => "}",
        "TeX" => "TeX",
        "LaTeX" => "LaTeX",
        _ => return None,
    })
}

/// Expands the commands within a line. In `is_code`, nothing is put in quotes.
fn inline(mut text: &str, is_code: bool, depth: usize) -> String {
    let mut out = String::new();
    while let Some(at) = text.find(['@', '{']).filter(|_| depth < MOST_NESTED) {
        out += &prose(&text[..at], is_code);
        let (name, rest) = text[at..].strip_prefix('@').map_or(("", &text[at..]), split_name);
        let is_escape = name.is_empty() && text[at..].starts_with('@');
        if let Some((argument, rest)) = braced(rest).filter(|_| !is_escape) {
            out += &command(name, argument, is_code, depth + 1);
            text = rest;
            continue;
        }
        let mut letters = rest.chars();
        match (name, letters.next()) {
            ("c" | "comment", _) => return out,
            ("tab", _) => out.push(' '),
            ("", Some(':' | '-' | '/')) => {}
            ("", Some('*')) => out.push(' '),
            ("", letter) => out.extend(letter),
            _ => out += &format!("@{name}"),
        }
        text = if name.is_empty() { letters.as_str() } else { rest };
    }
    out + &prose(text, is_code)
}

fn prose(text: &str, is_code: bool) -> String {
    if is_code {
        return text.to_owned();
    }
    let dashes: Vec<String> = text.split("---").map(|part| part.replace("--", "-")).collect();
    dashes.join("--").replace("``", "\"").replace("''", "\"")
}

fn command(name: &str, argument: &str, is_code: bool, depth: usize) -> String {
    let is_literal = matches!(
        name,
        "code" | "samp" | "file" | "option" | "command" | "env" | "kbd" | "qcode" | "math" | "url"
    );
    let text = inline(argument, is_code || is_literal, depth);
    let last_part = || text.rsplit(',').next().unwrap_or_default().trim();
    match name {
        "var" | "sc" => text.to_uppercase(),
        "qcode" | "math" => text,
        "url" | "uref" | "email" | "key" => format!("<{text}>"),
        _ if (is_literal && !is_code) || matches!(name, "samp" | "cite") => format!("‘{text}’"),
        "emph" => format!("_{text}_"),
        "strong" => format!("*{text}*"),
        "dfn" => format!("“{text}”"),
        "seealso" => format!("See also: {text}."),
        "xref" => format!("See {}", last_part()),
        "pxref" => format!("see {}", last_part()),
        "ref" => last_part().to_owned(),
        "anchor" => String::new(),
        _ => symbol(name).map_or(text, str::to_owned),
    }
}

/// Fills lines with words. The first line starts with `first`, and the others with `indent` spaces.
fn fill(text: &str, first: &str, indent: usize) -> String {
    let mut out = first.to_owned();
    let mut column = first.chars().count();
    let mut gap = 0;
    for word in text.split_whitespace() {
        let len = word.chars().count();
        if gap > 0 && column + gap + len > WIDTH {
            out += &format!("\n{:indent$}", "");
            (column, gap) = (indent, 0);
        }
        out += &format!("{:gap$}{word}", "");
        column += gap + len;
        let stem = word.strip_suffix(['.', '?', '!']);
        gap = if stem.is_some_and(|stem| !stem.ends_with('.')) { 2 } else { 1 };
    }
    out + "\n"
}

/// The line that shows a calling form, from the rest of a `@deftypefn` line. `separator` follows
/// its category, if it has one.
fn calling_form(text: &str, separator: &str) -> String {
    let (category, rest) = braced(text).or_else(|| text.split_once(' ')).unwrap_or(("", text));
    let separator = if category.is_empty() { "" } else { separator };
    let form = format!("{}{separator} {}", inline(category, true, 0), inline(rest, true, 0));
    fill(&form, " -- ", 2 * STEP)
}

/// The lines of a source, with those that end in `@` joined to the next.
fn lines(source: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for line in source.lines().map(|line| line.strip_prefix(' ').unwrap_or(line)) {
        let is_continued = |last: &&mut String| last.starts_with("@def") && last.ends_with('@');
        match lines.last_mut().filter(is_continued) {
            Some(last) => last.replace_range(last.len() - 1.., line),
            None => lines.push(line.to_owned()),
        }
    }
    lines
}

/// The command that a line starts with, or `""`, and the rest of the line.
fn line_command(line: &str) -> (&str, &str) {
    let (name, rest) = line.trim_start().strip_prefix('@').map_or(("", line), split_name);
    (name, rest.trim())
}

/// The calling forms, a line for each.
pub fn usage(source: &str) -> String {
    let form = |line: &String| match line_command(line) {
        ("deftypefn" | "deftypefnx" | "deffn" | "deffnx", rest) => Some(calling_form(rest, "")),
        _ => None,
    };
    lines(source).iter().filter_map(form).collect()
}

/// A block that a line such as `@itemize` has opened.
struct Block {
    name: String,
    argument: String,
    /// The column at which its text starts.
    indent: usize,
    items: usize,
}

#[derive(Default)]
struct Page {
    out: String,
    blocks: Vec<Block>,
    paragraph: String,
    /// The bullet or number that goes before the next paragraph.
    label: String,
}

impl Page {
    fn indent(&self) -> usize {
        self.blocks.last().map_or(0, |block| block.indent)
    }

    fn is_within(&self, names: &[&str]) -> bool {
        self.blocks.iter().any(|block| names.contains(&block.name.as_str()))
    }

    fn end_paragraph(&mut self) {
        let text = inline(&std::mem::take(&mut self.paragraph), false, 0);
        if !text.trim().is_empty() {
            let indent = self.indent();
            let first = format!("{:>indent$}", std::mem::take(&mut self.label));
            self.out += &fill(&text, &first, indent);
        }
    }

    fn blank_line(&mut self) {
        self.end_paragraph();
        if !self.out.is_empty() && !self.out.ends_with("\n\n") {
            self.out.push('\n');
        }
    }

    fn line(&mut self, indent: usize, text: &str) {
        self.end_paragraph();
        self.out += format!("{:indent$}{text}", "").trim_end();
        self.out.push('\n');
    }

    fn open(&mut self, name: &str, argument: &str, step: usize) {
        self.end_paragraph();
        let indent = (self.indent() + step).min(WIDTH / 2);
        self.blocks.push(Block { name: name.into(), argument: argument.into(), indent, items: 0 });
    }

    fn item(&mut self, text: &str) {
        self.end_paragraph();
        let Some(block) = self.blocks.last_mut() else { return };
        block.items += 1;
        let indent = block.indent;
        match block.name.as_str() {
            "table" => {
                let term = command(block.argument.trim_start_matches('@'), text, false, 0);
                return self.line(indent.saturating_sub(STEP), &term);
            }
            "multitable" => {
                let shares = block.argument.split_whitespace().filter_map(|word| word.parse().ok());
                let widths = shares.map(|share: f64| (share.min(1.0) * WIDTH as f64) as usize);
                let cells = text.split("@tab").zip(widths.chain(std::iter::repeat(0)));
                let cell = |(text, width): (&str, usize)| {
                    format!("{:width$} ", inline(text.trim(), false, 0))
                };
                let row: String = cells.map(cell).collect();
                return self.line(indent, &row);
            }
            "enumerate" => self.label = format!("{}. ", block.items),
            _ => self.label = "• ".into(),
        }
        self.paragraph = format!("{text}\n");
    }

    fn read(&mut self, line: &str) {
        let (name, rest) = line_command(line);
        if name == "end" {
            if let Some(at) = self.blocks.iter().rposition(|block| block.name == rest) {
                self.end_paragraph();
                self.blocks.truncate(at);
            }
            return;
        } else if self.is_within(&[
            "tex",
            "iftex",
            "html",
            "ifhtml",
            "ifnotinfo",
            "ignore",
            "macro",
        ]) {
            return;
        } else if self.is_within(&["verbatim"]) {
            return self.line(self.indent(), line);
        }
        match name {
            "deftypefn" | "deftypefnx" | "deffn" | "deffnx" | "deftp" | "defvr" | "deftypevr" => {
                self.end_paragraph();
                self.out += &calling_form(rest, ":");
                if !name.ends_with('x') {
                    self.open(name, "", STEP);
                }
            }
            "example" | "smallexample" | "display" | "quotation" | "itemize" | "enumerate"
            | "table" => self.open(name, rest, STEP),
            "tex" | "iftex" | "html" | "ifhtml" | "ifnotinfo" | "ignore" | "macro" => {
                // Hidden text does not end the paragraph around it.
                let indent = self.indent();
                self.blocks.push(Block {
                    name: name.into(),
                    argument: "".into(),
                    indent,
                    items: 0,
                });
            }
            "verbatim" | "multitable" => self.open(name, rest, 0),
            "item" | "itemx" | "headitem" => self.item(rest),
            "heading" | "subheading" | "subsubheading" | "center" => {
                self.line(self.indent(), &inline(rest, false, 0))
            }
            "group" | "ifnottex" | "ifinfo" | "ifnothtml" | "ifplaintext" | "noindent" | "c"
            | "comment" | "cindex" | "findex" | "opindex" => {}
            _ if self.is_within(&["example", "smallexample", "display"]) => {
                self.line(self.indent(), &inline(line, true, 0))
            }
            "seealso" => {
                self.blank_line();
                self.paragraph = format!("{line}\n");
            }
            _ if line.trim().is_empty() || name == "sp" => self.blank_line(),
            _ => self.paragraph += &format!("{line}\n"),
        }
    }
}

pub fn render(source: &str) -> String {
    let mut page = Page::default();
    lines(source).iter().for_each(|line| page.read(line));
    page.end_paragraph();
    page.out
}

/// The help as plain text, without the calling forms where it is Texinfo.
pub fn description(help: &str) -> String {
    let Some(source) = source_of(help) else { return help.to_owned() };
    let mut page = Page::default();
    let is_text = |line: &&String| !line_command(line).0.starts_with("def");
    lines(source).iter().filter(is_text).for_each(|line| page.read(line));
    page.end_paragraph();
    page.out
}
