//! Syntax errors, with hints on how to fix them.

use std::rc::Rc;

use lalrpop_util::ParseError;

use super::ast::BinaryOp;
use super::token::{Bracket, Keyword, Token};
use crate::error::{Error, ErrorKind, Location, Source, Span};

/// A syntax error that is not yet attached to its [`Source`].
#[derive(Debug)]
pub struct SyntaxError {
    kind: ErrorKind,
    message: String,
    span: Span,
    hint: Option<String>,
    related: Option<(Span, String)>,
}

impl SyntaxError {
    pub fn new(message: impl Into<String>, span: Span) -> Self {
        Self { kind: ErrorKind::Syntax, message: message.into(), span, hint: None, related: None }
    }

    pub fn at(span: Span) -> Self {
        Self::new("syntax error", span)
    }

    pub fn incomplete(span: Span) -> Self {
        Self { kind: ErrorKind::Incomplete, ..Self::at(span) }
    }

    pub fn unterminated_string(quote: usize) -> Self {
        Self::new("unterminated character string constant", Span::new(quote, quote + 1))
            .with_hint("close this quote before the end of the line")
    }

    /// The error for a character, at byte `at`, that cannot start a token.
    pub fn stray_character(character: char, at: usize) -> Self {
        let hint = match ascii_equivalent(character) {
            Some(twin) => {
                let kind =
                    if ('\u{3000}'..).contains(&character) { "full-width" } else { "typographic" };
                format!(
                    "{character} (U+{:04X}) is a {kind} character: type the ASCII {twin} instead",
                    character as u32
                )
            }
            None if character.is_alphabetic() => {
                format!(
                    "{character} cannot be part of a name: put text in quotes, and start a \
                     comment with %"
                )
            }
            None => format!(
                "the character U+{:04X} can stand only in a string or a comment",
                character as u32
            ),
        };
        Self::at(Span::new(at, at + character.len_utf8())).with_hint(hint)
    }

    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub fn with_related(self, span: Span, label: impl Into<String>) -> Self {
        Self { related: Some((span, label.into())), ..self }
    }

    pub fn with_open_bracket(self, opener: Span) -> Self {
        self.with_related(opener, "this bracket is still open")
    }

    pub fn into_error(self, source: &Rc<Source>) -> Error {
        let mut message = self.message;
        if source.path.is_some() {
            let (line, column) = source.position(self.span.start);
            message += &format!(" near line {line}, column {column} in file {}", source.name);
        }
        let mut error = Error::new(message)
            .with_kind(self.kind)
            .with_id("Octave:parse-error")
            .at(source, self.span);
        error.hint = self.hint;
        error.related =
            self.related.map(|(span, label)| (Location { source: source.clone(), span }, label));
        error
    }
}

/// The ASCII character for which a Chinese keyboard or a word processor substitutes `character`.
pub fn ascii_equivalent(character: char) -> Option<char> {
    const FULL_WIDTH_OFFSET: u32 = '！' as u32 - '!' as u32;
    Some(match character {
        '！'..='～' => char::from_u32(character as u32 - FULL_WIDTH_OFFSET)?,
        '‘' | '’' | '′' | '´' => '\'',
        '“' | '”' | '″' => '"',
        '‐'..='―' | '−' => '-',
        '。' => '.',
        '、' => ',',
        '【' => '[',
        '】' => ']',
        '《' => '<',
        '》' => '>',
        '×' | '∗' => '*',
        '÷' => '/',
        'ˆ' => '^',
        '˜' | '∼' => '~',
        _ => return None,
    })
}

pub fn from_parser(
    error: ParseError<u32, Token<'_>, SyntaxError>,
    tokens: &[(Token<'_>, Span)],
    text: &str,
) -> SyntaxError {
    match error {
        ParseError::User { error } => error,
        ParseError::UnrecognizedToken { token: (start, token, end), .. }
        | ParseError::ExtraToken { token: (start, token, end) } => {
            let before = &tokens[..tokens.partition_point(|(_, span)| span.start < start)];
            unexpected(&token, Span { start, end }, before, text)
        }
        ParseError::InvalidToken { location } | ParseError::UnrecognizedEof { location, .. } => {
            SyntaxError::at(Span { start: location, end: location })
        }
    }
}

fn unexpected(
    token: &Token<'_>,
    span: Span,
    before: &[(Token<'_>, Span)],
    text: &str,
) -> SyntaxError {
    let mut fault = SyntaxError::at(span);
    fault.hint =
        hint(before.last().map(|(token, _)| token), token, &text[span.range()]).map(String::from);
    match open_bracket(before) {
        Some(opener)
            if matches!(token, Token::Semicolon | Token::Close(_))
                || spans_lines(text, opener.to(span)) =>
        {
            fault.with_open_bracket(opener)
        }
        _ => fault,
    }
}

fn hint(previous: Option<&Token<'_>>, token: &Token<'_>, spelling: &str) -> Option<&'static str> {
    Some(match (previous, token) {
        (Some(Token::Literal(_) | Token::Close(Bracket::Round)), Token::Name(_)) => {
            "an operator or a separator is missing before this; a product needs its *"
        }
        (Some(Token::Assign), Token::Comparison(BinaryOp::Lt | BinaryOp::Gt)) => {
            "write <= or >=, with the = last"
        }
        (None | Some(Token::Comma | Token::Semicolon), Token::Multiplicative(BinaryOp::MatDiv)) => {
            "a comment starts with %"
        }
        (_, Token::Open(Bracket::Square)) => "index with round brackets, as in x(1)",
        (_, Token::Assign) => "only a variable can be assigned to; compare with ==",
        (_, Token::Comma) if spelling != "," => {
            "the statement is unfinished; end a line with ... to continue it"
        }
        (_, Token::Keyword(Keyword::Else | Keyword::ElseIf)) => {
            "this belongs directly inside an 'if' block"
        }
        (_, Token::Keyword(Keyword::Case | Keyword::Otherwise)) => {
            "this belongs directly inside a 'switch' block"
        }
        _ => return None,
    })
}

fn spans_lines(text: &str, span: Span) -> bool {
    text[span.range()].contains(['\n', '\r'])
}

/// The innermost bracket that `tokens` leave open.
fn open_bracket(tokens: &[(Token<'_>, Span)]) -> Option<Span> {
    let mut closed = 0;
    for (token, span) in tokens.iter().rev() {
        match token {
            Token::Close(_) => closed += 1,
            Token::Open(_) | Token::DotParen if closed == 0 => return Some(*span),
            Token::Open(_) | Token::DotParen => closed -= 1,
            _ => {}
        }
    }
    None
}
