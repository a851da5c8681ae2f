//! Octave's internal functions on which its packages rely.

use super::texinfo;
use crate::runtime::prelude::*;

builtins!(
    /// `tf = __traditional__ ()`
    ///
    /// Whether Octave's `--traditional` option is in force. There is no such option here.
    ///
    /// >> disp (__traditional__ ())
    /// 0
    #[names("__traditional__")]
    fn traditional() -> Result<bool> {
        Ok(false)
    }

    /// `ok = __event_manager_register_documentation__ (file)`,
    /// `ok = __event_manager_unregister_documentation__ (file)`
    ///
    /// Offers a package's manual to Octave's graphical browser. The answer is false, as it is in
    /// Octave without that browser.
    ///
    /// >> disp (__event_manager_register_documentation__ ("manual.qch"))
    /// 0
    #[names(
        "__event_manager_register_documentation__",
        "__event_manager_unregister_documentation__"
    )]
    fn register_documentation(cx: &mut Context, _file: String) -> Result<Option<bool>> {
        Ok((cx.nargout > 0).then_some(false))
    }

    /// `[text, status] = __makeinfo__ (source)`,
    /// `[text, status] = __makeinfo__ (source, "plain text")`
    ///
    /// Help that is written in Texinfo, as plain text.
    ///
    /// >> printf ("%s", __makeinfo__ ("Doubles @var{x}."))
    /// Doubles X.
    #[names("__makeinfo__")]
    fn makeinfo(source: String, format: Option<&Value>) -> Result<(String, f64)> {
        format
            .map(|word| choose_word("__makeinfo__", "the format", word, &["plain text"]))
            .transpose()?;
        Ok((texinfo::render(&source), 0.0))
    }

    /// `n = __unicode_length__ (s)`
    ///
    /// The number of characters, and not of bytes, in a string or in each of a cell array.
    ///
    /// >> disp (__unicode_length__ ("aéb"))
    /// 3
    #[names("__unicode_length__")]
    fn unicode_length(text: &Value) -> Result<Value> {
        let count = |text: &Value| match text.to_strings().filter(|_| text.is_char()) {
            Some(rows) => Ok(String::from_utf8_lossy(&rows.concat()).chars().count() as f64),
            None => Err(err!("__unicode_length__: STR must be a character string")),
        };
        match text.as_cell() {
            Some(texts) => texts.try_map(count).map(Value::from),
            None => count(text).map(Value::from),
        }
    }
);
