//! Tracks the open blocks during lexing, and matches each `end` with its opening keyword.

use super::brackets::MAX_NESTING;
use super::diagnose::SyntaxError;
use super::token::Keyword;
use crate::error::Span;

/// A keyword with its spelling and position.
#[derive(Clone, Copy)]
pub struct KeywordToken<'s> {
    pub keyword: Keyword,
    pub word: &'s str,
    pub span: Span,
    /// The indentation of its line.
    pub indent: usize,
}

impl KeywordToken<'_> {
    /// The specific keyword, such as `endif`, that closes the block opened by this one.
    fn closer(&self) -> String {
        match self.keyword {
            Keyword::Do => "until".into(),
            Keyword::Try => "end_try_catch".into(),
            Keyword::UnwindProtect => "end_unwind_protect".into(),
            _ => format!("end{}", self.word),
        }
    }
}

#[derive(Default)]
pub struct Blocks<'s> {
    open: Vec<KeywordToken<'s>>,
    open_functions: usize,
    functions_have_ends: bool,
    /// The first block that was closed by an `end` indented less than its opener. If an `end` is
    /// missing, it is probably this block's.
    suspect: Option<KeywordToken<'s>>,
}

impl<'s> Blocks<'s> {
    pub fn innermost(&self) -> Option<Keyword> {
        self.open.last().map(|opener| opener.keyword)
    }

    pub fn open(&mut self, opener: KeywordToken<'s>) -> Result<(), SyntaxError> {
        self.open.push(opener);
        self.open_functions += usize::from(opener.keyword == Keyword::Function);
        self.check_nesting(opener.span)
    }

    /// Closes the innermost block with `until` or a spelling of `end`.
    pub fn close(&mut self, closer: KeywordToken<'s>) -> Result<(), SyntaxError> {
        self.functions_have_ends |= self.innermost() == Some(Keyword::Function);
        self.check_nesting(closer.span)?;
        let Some(opener) = self.open.pop() else {
            return Err(SyntaxError::at(closer.span)
                .with_hint(format!("this '{}' closes no block", closer.word)));
        };
        let fits = match (opener.keyword, closer.word) {
            (Keyword::Do, word) => word == "until",
            (_, "end") | (Keyword::For, "endfor") => true,
            (_, word) => word == opener.closer(),
        };
        if !fits {
            let message = format!("'{}' command matched by '{}'", opener.closer(), closer.word);
            return Err(SyntaxError::new(message, closer.span)
                .with_related(opener.span, "the open block starts here"));
        }
        self.open_functions -= usize::from(opener.keyword == Keyword::Function);
        if closer.indent < opener.indent {
            self.suspect.get_or_insert(opener);
        }
        Ok(())
    }

    /// Enforces the nesting limit. Functions without `end` are siblings, so functions count as
    /// nested only once one has had an `end`.
    fn check_nesting(&self, span: Span) -> Result<(), SyntaxError> {
        let side_by_side = if self.functions_have_ends { 0 } else { self.open_functions };
        if self.open.len() - side_by_side > MAX_NESTING {
            return Err(SyntaxError::new(
                format!("blocks are nested more than {MAX_NESTING} deep"),
                span,
            ));
        }
        Ok(())
    }

    /// Whether the only open blocks are functions, in a file whose functions have no `end`.
    pub fn only_unterminated_functions(&self) -> bool {
        !self.functions_have_ends
            && self.open_functions > 0
            && self.open_functions == self.open.len()
    }

    /// Fails if a block is open at `end`, the end of the text.
    pub fn check_closed(&self, end: Span) -> Result<(), SyntaxError> {
        let Some(innermost) = self.open.last() else { return Ok(()) };
        let opener = self
            .suspect
            .filter(|suspect| suspect.span.start > innermost.span.start)
            .unwrap_or(*innermost);
        let closer = if opener.keyword == Keyword::Do { "until" } else { "end" };
        Err(SyntaxError::incomplete(end)
            .with_related(opener.span, format!("this '{}' is never closed", opener.word))
            .with_hint(format!("close the '{}' block with '{closer}'", opener.word)))
    }
}
