//! How a builtin is declared: its name, help and arity are stated once.
//!
//! ```text
//! builtins!(
//!     /// `c = cumsum (x)`, `c = cumsum (x, dim)`
//!     ///
//!     /// Running sum along `dim`, by default the first dimension longer than 1.
//!     ///
//!     /// >> disp (cumsum ([1 2 3]))
//!     ///    1   3   6
//!     fn cumsum(x: Numeric, dim: Option<Dim>) -> Result<Value> { ... }
//! );
//! ```
//!
//! - The first paragraph of the comment lists the calling forms, each in backticks.
//! - Lines that start with `>> ` are an example, and the lines below them are what it prints. A
//!   test runs each example in an empty folder. It compares the output, but for blank lines, if any
//!   is shown.
//! - `#[names("isKey", "iskey")]` gives the names where they are not the function's own.
//! - A first parameter `cx: &mut Context` reaches `nargout`, the session and the evaluator.
//! - Each further parameter is a [`Parameter`](super::Parameter), and the result is
//!   [`IntoOutputs`].
//! - The file gets a `BUILTINS` table, which its family's `TABLES` lists.

use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashMap;

use super::{Arguments, Host};
use crate::error::{Error, Result};
use crate::value::{Value, Values};

const INVALID_CALL: &str = "Octave:invalid-fun-call";

macro_rules! builtins {
    ($(
        $(#[doc = $help:literal])+
        $(#[names($($alias:literal),+ $(,)?)])?
        $visibility:vis fn $name:ident($($parameters:tt)*) -> $result:ty $body:block
    )+) => {
        $($visibility fn $name($($parameters)*) -> $result $body)+

        pub const BUILTINS: &[$crate::runtime::Builtin] = &[$(
            $crate::runtime::builtins!(
                @declare $name, $crate::runtime::builtins!(@names $name $($($alias)+)?), concat!($($help, "\n"),+),
                $($parameters)*
            )
        ),+];
    };
    (@names $name:ident) => { &[stringify!($name)] };
    (@names $name:ident $($alias:literal)+) => { &[$($alias),+] };
    (@declare $name:ident, $names:expr, $help:expr, $cx:ident: &mut Context $(, $parameter:ident: $type:ty)* $(,)?) => {
        $crate::runtime::builtins!(@build $name, $names, $help, context, (context), $($type),*)
    };
    (@declare $name:ident, $names:expr, $help:expr, $($parameter:ident: $type:ty),* $(,)?) => {
        $crate::runtime::builtins!(@build $name, $names, $help, _context, (), $($type),*)
    };
    (@build $name:ident, $names:expr, $help:expr, $context:ident, ($($passed:ident)?), $($type:ty),*) => {
        $crate::runtime::Builtin {
            names: $names,
            help: $help,
            min_args: 0 $(+ <$type as $crate::runtime::Parameter>::MIN)*,
            max_args: 0usize $(.saturating_add(<$type as $crate::runtime::Parameter>::MAX))*,
            body: |$context, _arguments, out| {
                let result = $name($($passed,)? $(<$type as $crate::runtime::Parameter>::take(_arguments)?),*)?;
                $crate::runtime::IntoOutputs::append_to(result, out);
                Ok(())
            },
        }
    };
}

pub(crate) use builtins;

#[derive(Debug)]
pub struct Builtin {
    pub names: &'static [&'static str],
    /// The doc comment, each line with its leading space.
    pub help: &'static str,
    pub min_args: usize,
    pub max_args: usize,
    pub body: fn(&mut Context, &mut Arguments, &mut Values) -> Result<()>,
}

impl Builtin {
    /// Calls it by `name`, one of its names.
    pub fn call(
        &self,
        host: &mut dyn Host,
        name: &'static str,
        args: &[Value],
        nargout: usize,
    ) -> Result<Values> {
        let mut results = Values::new();
        self.call_into(host, name, args, nargout, &mut results).map(|()| results)
    }

    /// As [`call`](Self::call), appending the results to `out`.
    #[inline]
    pub fn call_into(
        &self,
        host: &mut dyn Host,
        name: &'static str,
        args: &[Value],
        nargout: usize,
        out: &mut Values,
    ) -> Result<()> {
        if !(self.min_args..=self.max_args).contains(&args.len()) {
            return Err(self.explain(name, invalid_call()));
        }
        let most = out.len().saturating_add(nargout.max(1));
        let cx = &mut Context { host, name, nargout };
        let outcome = match args.iter().any(Value::is_sparse) {
            true => self.call_with_sparse(cx, args, out),
            false => (self.body)(cx, &mut Arguments::new(name, args), out),
        };
        out.truncate(most);
        outcome.map_err(|error| self.explain(name, error))
    }

    #[inline(never)]
    fn call_with_sparse(&self, cx: &mut Context, args: &[Value], out: &mut Values) -> Result<()> {
        match (cx.registry().sparse_overload)(cx, self, args)? {
            Some(results) => results.append_to(out),
            None => (self.body)(cx, &mut Arguments::new(cx.name, args), out)?,
        }
        Ok(())
    }

    /// The calling forms, as in `c = cumsum (x, dim)`.
    pub fn forms(&self) -> impl Iterator<Item = &'static str> {
        self.help.split("\n\n").next().unwrap_or_default().split('`').skip(1).step_by(2)
    }

    /// The calling forms that use `name`, or all of them where none does.
    pub fn forms_of(&self, name: &str) -> Vec<&'static str> {
        let is_own = |form: &&str| {
            form.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
        };
        let has_own = self.forms().any(|form| is_own(&form));
        self.forms().filter(|form| !has_own || is_own(form)).collect()
    }

    /// The help after the calling forms: the description, and the example with its `>>` lines.
    pub fn description_and_example(&self) -> (String, String) {
        let lines = self.help.lines().map(|line| line.strip_prefix(' ').unwrap_or(line));
        let lines: Vec<&str> = lines.skip_while(|line| !line.is_empty()).collect();
        let example_start =
            lines.iter().position(|line| line.starts_with(">> ")).unwrap_or(lines.len());
        (lines[..example_start].join("\n").trim().to_owned(), lines[example_start..].join("\n"))
    }

    /// Puts the usage into a bare [`invalid_call`], and the name before a complaint about a type.
    #[cold]
    fn explain(&self, name: &str, mut error: Error) -> Error {
        if error.identifier == INVALID_CALL && error.message.is_empty() {
            let forms: String =
                self.forms_of(name).iter().map(|form| format!("\n -- {form}")).collect();
            error.message = format!("Invalid call to {name}.  Correct usage is:\n{forms}");
        } else if error.location.is_none() && error.message.starts_with("wrong type argument") {
            error.message = format!("{name}: {}", error.message);
        }
        error
    }
}

/// The error for arguments that fit none of a builtin's calling forms. Its message becomes the
/// usage.
#[cold]
pub fn invalid_call() -> Error {
    Error::new("").with_id(INVALID_CALL)
}

/// One call of a builtin. It reads as the [`Host`].
pub struct Context<'a> {
    host: &'a mut dyn Host,
    /// The name that was called, for declarations with several.
    pub name: &'static str,
    /// How many results are wanted. A statement on its own asks for none, and takes one if it
    /// comes.
    pub nargout: usize,
}

impl<'a> Deref for Context<'a> {
    type Target = dyn Host + 'a;

    fn deref(&self) -> &Self::Target {
        self.host
    }
}

impl DerefMut for Context<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.host
    }
}

/// What a builtin may return: nothing, anything that converts to a value, an option or a tuple of
/// those, or a list of values. Results beyond `nargout` are dropped.
pub trait IntoOutputs {
    fn append_to(self, out: &mut Values);
}

impl<T: Into<Value>> IntoOutputs for T {
    #[inline]
    fn append_to(self, out: &mut Values) {
        out.push(self.into());
    }
}

impl IntoOutputs for () {
    fn append_to(self, _: &mut Values) {}
}

impl<T: Into<Value>> IntoOutputs for Option<T> {
    fn append_to(self, out: &mut Values) {
        out.extend(self.map(Into::into));
    }
}

impl IntoOutputs for Values {
    fn append_to(self, out: &mut Values) {
        out.extend(self);
    }
}

impl IntoOutputs for Vec<Value> {
    fn append_to(self, out: &mut Values) {
        out.extend(self);
    }
}

macro_rules! tuple_outputs {
    ($(($($type:ident $field:tt),+))+) => {$(
        impl<$($type: Into<Value>),+> IntoOutputs for ($($type),+) {
            fn append_to(self, out: &mut Values) {
                $(out.push(self.$field.into());)+
            }
        }
    )+};
}

tuple_outputs!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4) (A 0, B 1, C 2, D 3, E 4, F 5));

/// The library, by name.
#[derive(Debug)]
pub struct Registry {
    builtins: FxHashMap<&'static str, &'static Builtin>,
    /// The few classes that are written in the language itself: each name with its source.
    pub classes: &'static [(&'static str, &'static str)],
    /// Each family of functions that we know and do not provide, with its names, separated by
    /// spaces.
    pub absent: &'static [(&'static str, &'static str)],
    /// Has the first say in each call with a sparse argument. `None` leaves it to the builtin's
    /// body.
    pub sparse_overload: fn(&mut Context, &Builtin, &[Value]) -> Result<Option<Values>>,
}

impl Registry {
    pub fn new(
        classes: &'static [(&'static str, &'static str)],
        absent: &'static [(&'static str, &'static str)],
    ) -> Self {
        Self {
            builtins: FxHashMap::default(),
            classes,
            absent,
            sparse_overload: |_, _, _| Ok(None),
        }
    }

    pub fn add(&mut self, table: &'static [Builtin]) {
        for builtin in table {
            for name in builtin.names {
                let earlier = self.builtins.insert(name, builtin);
                debug_assert!(earlier.is_none(), "{name} is declared twice");
            }
        }
    }

    /// The builtin, and its name in a form that lives as long.
    pub fn find(&self, name: &str) -> Option<(&'static str, &'static Builtin)> {
        self.builtins.get_key_value(name).map(|(&name, &builtin)| (name, builtin))
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &'static Builtin)> {
        self.builtins.iter().map(|(&name, &builtin)| (name, builtin))
    }

    /// The family of a function that we know and do not provide.
    pub fn absent_family(&self, name: &str) -> Option<&'static str> {
        self.absent
            .iter()
            .find(|(_, names)| names.split_whitespace().any(|known| known == name))
            .map(|entry| entry.0)
    }
}
