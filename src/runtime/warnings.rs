//! Which warnings are on, and the last one raised.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use crate::error::Location;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WarningState {
    #[default]
    On,
    Off,
    Error,
}

impl WarningState {
    pub fn name(self) -> &'static str {
        match self {
            Self::On => "on",
            Self::Off => "off",
            Self::Error => "error",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        [Self::On, Self::Off, Self::Error].into_iter().find(|state| state.name() == name)
    }
}

#[derive(Debug, Default)]
pub struct Warnings {
    /// The state of every identifier that has none of its own.
    pub all: WarningState,
    pub by_identifier: IndexMap<String, WarningState>,
    pub last_message: String,
    pub last_identifier: String,
    /// The source's name, the offset and the identifier (or else the message) of each warning
    /// shown.
    shown: FxHashSet<(String, u32, String)>,
}

impl Warnings {
    pub fn state(&self, identifier: &str) -> WarningState {
        self.by_identifier.get(identifier).copied().unwrap_or(self.all)
    }

    /// The identifier `all` stands for every warning.
    pub fn set_state(&mut self, identifier: &str, state: WarningState) {
        if identifier == "all" {
            self.all = state;
            self.by_identifier.clear();
        } else {
            self.by_identifier.insert(identifier.to_owned(), state);
        }
    }

    /// Records a warning from `place`, and returns whether it is the first of this kind from there.
    pub(super) fn is_first_from(&mut self, place: &Location, kind: &str) -> bool {
        // Interactive inputs have no file, so they are told apart by their text.
        let source = place.source.path.as_ref().map_or(&place.source.text, |_| &place.source.name);
        self.shown.insert((source.clone(), place.span.start, kind.to_owned()))
    }
}
