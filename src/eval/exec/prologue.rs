//! What some calls need before the body runs: defaults and the variables of nested functions.

use std::rc::Rc;

use super::argument_rules::gather_repeats;
use crate::eval::Evaluator;

use crate::error::Result;
use crate::eval::frame::Environment;
use crate::eval::tree::{Nesting, Scope, SharedVariables, UserFunction};
use crate::value::Values;

impl Evaluator {
    /// Binds the arguments of a function with defaults, an `arguments` block or shared variables.
    pub(super) fn prologue(
        &mut self,
        function: &UserFunction,
        environment: Environment,
        args: &mut Values,
    ) -> Result<()> {
        let options = self.take_options(function, args)?;
        gather_repeats(function, args)?;
        self.bind(function, args);
        options.into_iter().for_each(|(slot, options)| self.frame.set(slot, options.into()));
        self.share_variables(function, environment);
        for param in &function.params {
            if let (Some(slot), Some(default)) = (param.slot, &param.default)
                && self.frame.get(slot).is_none_or(|value| value.is_colon())
            {
                let value = self.value(default)?;
                self.frame.set(slot, value);
            }
        }
        function.rules.iter().try_for_each(|rule| self.apply_rule(function, rule))
    }

    fn share_variables(&mut self, function: &UserFunction, environment: Environment) {
        let shared = match &function.nesting {
            Nesting::None => None,
            Nesting::Parent(names) => {
                let links = names.iter().map(|name| (name.clone(), Rc::default())).collect();
                Some(Rc::new(SharedVariables { owner: function.code.scope.clone(), links }))
            }
            Nesting::Child(parent) => {
                environment.shared.cloned().or_else(|| self.variables_of(parent))
            }
        };
        for (name, link) in shared.iter().flat_map(|shared| &shared.links) {
            let is_parent = matches!(function.nesting, Nesting::Parent(_));
            if let Some(slot) =
                if is_parent { self.frame.find(name) } else { function.shared_slot(name) }
            {
                self.frame.attach(slot, link.clone());
            }
        }
        self.frame.shared = shared;
    }

    /// The shared variables of the innermost call of the function with the scope `parent`.
    pub(super) fn variables_of(&self, parent: &Rc<Scope>) -> Option<Rc<SharedVariables>> {
        let mut shared = self.frames().filter_map(|frame| frame.shared.as_ref());
        shared.find(|shared| Rc::ptr_eq(&shared.owner, parent)).cloned()
    }
}
