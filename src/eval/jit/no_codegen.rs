//! Stands in for the code generator in a build without the `jit` feature.

use super::ir::Program;
use super::runtime::Entry;

pub enum Generator {}

pub struct MachineCode {
    pub entry: Entry,
}

impl Generator {
    pub fn new() -> Option<Self> {
        None
    }

    pub fn generate(&mut self, _: &Program) -> Option<MachineCode> {
        match *self {}
    }
}
