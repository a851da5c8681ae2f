//! MATLAB's function-based tests: `functiontests`, `runtests`, and the case that a test is given.

mod case;
mod qualifications;
pub mod runner;

use crate::runtime::BuiltinClass;

static TEST_CASE: BuiltinClass = BuiltinClass {
    name: "matlab.unittest.FunctionTestCase",
    ancestors: &["matlab.unittest.TestCase", "handle"],
    properties: &["TestData"],
    methods: &[case::BUILTINS, qualifications::BUILTINS],
    create: None,
};
