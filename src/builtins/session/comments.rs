//! Extracts help text from the comments of a source file.

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(['%', '#'])
}

fn is_definition(line: &str) -> bool {
    let word = line.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next();
    matches!(word, Some("function" | "classdef"))
}

/// The blocks of comment lines at the start of `text`, without their marks, and the text after
/// them.
fn leading_blocks(text: &str) -> (Vec<String>, &str) {
    let mut blocks = vec![String::new()];
    let mut rest = text;
    let mut is_fenced = false;
    for line in text.split_inclusive('\n') {
        let block = blocks.last_mut().expect("there is always a block");
        match line.trim() {
            "%{" | "#{" => is_fenced = true,
            "%}" | "#}" => is_fenced = false,
            _ if is_fenced => *block += &format!("{}\n", line.trim_end()),
            mark if mark.starts_with("#!") || mark.starts_with("%!") => {}
            comment if is_comment(comment) => {
                *block += &format!("{}\n", comment.trim_start_matches(['%', '#']))
            }
            "" => blocks.push(String::new()),
            _ => break,
        }
        rest = &rest[line.len()..];
    }
    let is_notice = |block: &str| {
        ["Copyright", "SPDX-", "Author"].iter().any(|word| block.trim().starts_with(word))
    };
    blocks.retain(|block| !block.trim().is_empty() && !is_notice(block));
    (blocks, rest)
}

/// Splits the first line, with any that `...` joins to it, from the rest.
fn split_header(text: &str) -> (&str, &str) {
    let mut len = 0;
    for line in text.split_inclusive('\n') {
        len += line.len();
        if !line.contains("...") {
            break;
        }
    }
    text.split_at(len)
}

/// The help comment of a file, which may be above or below its first `function` line. For a later
/// definition at `offset`, it is the comment just below the definition, or else just above.
pub fn help_comment(text: &str, offset: usize) -> Option<String> {
    let (above, code) = leading_blocks(text);
    let below = |code| {
        is_definition(code)
            .then(|| leading_blocks(split_header(code).1).0.into_iter().next())
            .flatten()
    };
    if offset <= text.len() - code.trim_start().len() {
        return above.into_iter().next().or_else(|| below(code));
    }
    let (before, code) = text.split_at_checked(offset)?;
    below(code).or_else(|| {
        let lines = before.trim_end_matches([' ', '\t']).split_inclusive('\n').rev();
        let mut comments: Vec<&str> = lines.take_while(|line| is_comment(line)).collect();
        comments.reverse();
        leading_blocks(&comments.concat()).0.pop()
    })
}

/// The calling form of the function that `text` begins with, as in `y = f (x)`.
pub fn signature(text: &str) -> Option<String> {
    let code = leading_blocks(text).1.trim_start();
    let header = split_header(code.strip_prefix("function").filter(|_| is_definition(code))?).0;
    let joined: String = header
        .lines()
        .filter_map(|line| line.split("...").next()?.split(['%', '#']).next())
        .collect();
    let form = joined.split_inclusive(')').next()?;
    Some(form.split_whitespace().collect::<Vec<_>>().join(" "))
}
