//! The object that a test function is given, which records what became of the test.

use std::cell::{Cell, RefCell};

use crate::runtime::FromArgument;
use crate::runtime::prelude::*;
use crate::value::{ObjectClass, ObjectData, Selector, State, Summarize, display_properties};

/// The identifier of the error with which a qualification ends its test.
pub const STOPPED: &str = "mini-octave:test-stopped";

#[derive(Clone, Debug, Default)]
pub struct TestCase {
    pub data: RefCell<Value>,
    pub failures: RefCell<Vec<String>>,
    /// Whether a failed `fatalAssert...` has ended the whole run.
    pub is_fatal: Cell<bool>,
    /// Each function that `addTeardown` was given, followed by its arguments.
    pub teardowns: RefCell<Vec<Vec<Value>>>,
}

impl TestCase {
    fn properties(&self) -> Struct {
        Struct::with_names(&["TestData"], Array::scalar(vec![self.data.borrow().clone()]))
    }

    /// Handles the outcome of the qualification `name`, whose prefix says what a failure does.
    pub fn qualify(&self, name: &str, failure: Option<String>, notes: &[Value]) -> Result<()> {
        let note = match notes {
            [] => String::new(),
            [note] => format!(" ({})", note.as_str().ok_or_else(invalid_call)?),
            _ => return Err(invalid_call()),
        };
        let Some(failure) = failure else { return Ok(()) };
        let message = format!("{name}: {failure}{note}");
        if !name.starts_with("assume") {
            self.failures.borrow_mut().push(message.clone());
        }
        self.is_fatal.set(self.is_fatal.get() || name.starts_with("fatal"));
        if name.starts_with("verify") { Ok(()) } else { Err(Error::new(message).with_id(STOPPED)) }
    }
}

impl<'a> FromArgument<'a> for &'a TestCase {
    const EXPECTED: &'static str = "a test case";

    fn from_argument(value: &'a Value) -> Result<Option<Self>> {
        Ok(value.as_object().and_then(|object| object.data_as()))
    }
}

impl ObjectData for TestCase {
    fn duplicate(&self) -> Box<dyn ObjectData> {
        Box::new(self.clone())
    }

    fn state(&self) -> Result<State> {
        Ok(State { header: Value::empty(), contents: self.properties().into() })
    }

    fn display(&self, class: &ObjectClass, summarize: Summarize) -> Result<Vec<u8>> {
        display_properties(class, &self.properties(), summarize)
    }

    fn get(&self, selector: Selector) -> Result<Option<Value>> {
        Ok(self.accepts(selector)?.then(|| self.data.borrow().clone()))
    }

    fn accepts(&self, selector: Selector) -> Result<bool> {
        Ok(matches!(selector, Selector::Field("TestData")))
    }

    fn set(&self, _: Selector, value: Value) -> Result<()> {
        self.data.replace(value);
        Ok(())
    }
}

builtins!(
    /// `addTeardown (testCase, f, ...)`
    ///
    /// Calls `f (...)` when the test ends, the last one added first.
    #[names("addTeardown")]
    fn add_teardown(case: &TestCase, function: &Value, args: &[Value]) -> Result<()> {
        case.teardowns.borrow_mut().push([std::slice::from_ref(function), args].concat());
        Ok(())
    }
);
