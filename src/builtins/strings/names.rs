//! Making strings that can name a variable.

use rustc_hash::FxHashSet;

use crate::runtime::Text;
use crate::runtime::prelude::*;
use crate::syntax::{KEYWORDS, is_identifier};

builtins!(
    /// `[name, changed] = matlab.lang.makeValidName (s)`,
    /// `name = matlab.lang.makeValidName (s, option, value)`
    ///
    /// Turns a string, or each of a cell array, into a valid name. `'ReplacementStyle'` says what
    /// becomes of other characters: `'underscore'`, `'delete'` or `'hex'`. `'Prefix'` goes before a
    /// bad start.
    ///
    /// >> disp (matlab.lang.makeValidName ('2nd col'))
    /// x2ndCol
    #[names("matlab.lang.makeValidName")]
    fn make_valid_name(s: &Value, options: &[Value]) -> Result<(Value, Value)> {
        let options = NameValues::parse("makeValidName", options, &["ReplacementStyle", "Prefix"])?;
        let styles = [
            ("underscore", Replacement::Underscore),
            ("delete", Replacement::Delete),
            ("hex", Replacement::Hex),
        ];
        let replacement = options.choice("ReplacementStyle", &styles)?;
        let prefix: String = options.typed("Prefix")?.unwrap_or_else(|| "x".into());
        if !is_variable_name(&prefix) {
            bail!("makeValidName: invalid 'prefix' value '{prefix}'");
        }
        rename("makeValidName", s, |name| valid_name(&joined_words(name), replacement, &prefix))
    }

    /// `[s, changed] = matlab.lang.makeUniqueStrings (s)`,
    /// `s = matlab.lang.makeUniqueStrings (s, taken)`
    ///
    /// Adds `_1`, `_2` and so on to strings, until each differs from the others and from those
    /// `taken`.
    ///
    /// >> disp (matlab.lang.makeUniqueStrings ('a', {'a', 'a_1'}))
    /// a_2
    #[names("matlab.lang.makeUniqueStrings")]
    fn make_unique_strings(s: &Value, taken: Option<&Value>) -> Result<(Value, Value)> {
        let mut taken = string_set("makeUniqueStrings", taken)?;
        rename("makeUniqueStrings", s, |name| claim(&mut taken, name, "_"))
    }

    /// `name = genvarname (s)`, `name = genvarname (s, taken)`
    ///
    /// Turns a string, or each of a cell array, into a valid name that differs from those `taken`.
    ///
    /// >> disp (genvarname ('x', {'x', 'x1'}))
    /// x2
    fn genvarname(s: &Value, taken: Option<&Value>) -> Result<Value> {
        let mut taken = string_set("genvarname", taken)?;
        Ok(rename("genvarname", s, |name| {
            claim(&mut taken, &valid_name(name, Replacement::Underscore, "x"), "")
        })?
        .0)
    }
);

#[derive(Clone, Copy, PartialEq)]
enum Replacement {
    Underscore,
    Delete,
    Hex,
}

fn is_variable_name(name: &str) -> bool {
    is_identifier(name) && !KEYWORDS.contains(&name)
}

/// The new names, in the form of `s`, and which of them changed.
fn rename(
    function: &str,
    s: &Value,
    mut new_name: impl FnMut(&str) -> String,
) -> Result<(Value, Value)> {
    let old = Text::required(function, "STR", s)?.strings()?;
    let new = old.map(|name| Value::from(new_name(&String::from_utf8_lossy(name))))?;
    let changed = Array::generate(old.shape().clone(), |at| new[at].as_bytes() != Some(&old[at]))?;
    Ok((if s.is_char() && new.len() == 1 { new[0].clone() } else { new.into() }, changed.into()))
}

/// Turns `a b` into `aB`.
fn joined_words(text: &str) -> String {
    let mut joined = String::new();
    for word in text.split_whitespace() {
        let start = joined.len();
        let is_first = joined.is_empty();
        joined += word;
        joined
            .get_mut(start..=start)
            .filter(|_| !is_first)
            .into_iter()
            .for_each(str::make_ascii_uppercase);
    }
    joined
}

fn valid_name(text: &str, replacement: Replacement, prefix: &str) -> String {
    if KEYWORDS.contains(&text) {
        return format!("{prefix}{}{}", text[..1].to_uppercase(), &text[1..]);
    }
    let mut name = String::new();
    for byte in text.bytes() {
        match replacement {
            _ if byte.is_ascii_alphanumeric() || byte == b'_' => name.push(byte.into()),
            Replacement::Underscore => name.push('_'),
            Replacement::Delete => {}
            Replacement::Hex => name += &format!("0x{byte:02X}"),
        }
    }
    let starts_with_replacement = name.starts_with('_') && !text.starts_with('_');
    if is_identifier(&name) && !starts_with_replacement { name } else { format!("{prefix}{name}") }
}

fn string_set(function: &str, strings: Option<&Value>) -> Result<FxHashSet<String>> {
    let Some(strings) = strings else { return Ok(FxHashSet::default()) };
    Ok(Text::required(function, "EXCLUSIONS", strings)?
        .strings()?
        .iter()
        .map(|text| String::from_utf8_lossy(text).into())
        .collect())
}

/// Reserves and returns `name`, or its first numbered variant that is not `taken`.
fn claim(taken: &mut FxHashSet<String>, name: &str, separator: &str) -> String {
    let mut candidates = std::iter::once(name.to_owned())
        .chain((1u64..).map(|number| format!("{name}{separator}{number}")));
    candidates.find(|candidate| taken.insert(candidate.clone())).unwrap_or_default()
}
