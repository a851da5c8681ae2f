//! Choosing variables by name, for `save` and `load`.

use crate::runtime::prelude::*;

/// A name with wildcards such as `Theta*`, or a regular expression that follows `-regexp`.
pub struct NamePattern<'a> {
    pub text: &'a str,
    pub is_regexp: bool,
}

impl NamePattern<'_> {
    pub fn matches(&self, cx: &mut Context, name: &str) -> Result<bool> {
        if self.is_regexp {
            let args = [name.into(), self.text.into(), "once".into(), "emptymatch".into()];
            return Ok(!cx.call_named("regexp", &args)?.is_empty());
        }
        Ok(self.text == name || glob::Pattern::new(self.text).is_ok_and(|glob| glob.matches(name)))
    }
}

/// Whether a word among the arguments is an option. A lone `-` stands for standard output.
pub fn is_option(word: &str) -> bool {
    word.starts_with('-') && word != "-"
}

/// The arguments, which must all be strings.
pub fn words_of(args: &[Value]) -> Result<Vec<String>> {
    args.iter().map(|arg| arg.as_str().map(String::from).ok_or_else(invalid_call)).collect()
}
