//! What some calls need before the body runs: defaults, `arguments` blocks, and the variables of nested functions.

use std::rc::Rc;

use super::Evaluator;
use super::call::Environment;
use super::code::{Nesting, Scope, UserFunction};
use super::frame::{SharedVariables, Wanted};
use super::tree::Slot;
use crate::error::{Result, bail};
use crate::value::{Name, Struct, Value, Values};

impl Evaluator {
    /// Binds the arguments of a function with defaults, an `arguments` block or shared variables.
    pub(super) fn prologue(
        &mut self,
        function: &UserFunction,
        environment: Environment,
        args: &mut Values,
    ) -> Result<()> {
        self.bind_options(function, args)?;
        self.bind(function, args);
        self.share_variables(function, environment);
        for param in &function.params {
            if let (Some(slot), Some(default)) = (param.slot, &param.default)
                && self.frame.get(slot).is_none_or(|value| value.is_colon())
            {
                let value = self.value(default)?;
                self.frame.set(slot, value);
            }
        }
        for rule in &function.rules {
            let current = self.frame.get(rule.slot);
            let is_given = current.as_ref().is_some_and(|value| match (&rule.field, value) {
                (Some(field), Value::Struct(options)) => options.get(field).is_some(),
                _ => true,
            });
            let Some(default) = rule.default.as_ref().filter(|_| !is_given) else {
                let checks = rule.checks.iter().filter(|_| is_given);
                checks.into_iter().try_for_each(|check| self.values(check, Wanted::default(), &mut Values::new()))?;
                continue;
            };
            let mut value = self.value(default).map_err(|error| self.locate(error, rule.span))?;
            if let (Some(field), Some(Value::Struct(mut options))) = (&rule.field, current) {
                Rc::make_mut(&mut options).set(field.clone(), value);
                value = Value::Struct(options);
            }
            self.frame.set(rule.slot, value);
        }
        Ok(())
    }

    /// Moves trailing name-value pairs into the struct that an `arguments` block declares for them.
    fn bind_options(&mut self, function: &UserFunction, args: &mut Values) -> Result<()> {
        let options: Vec<(Slot, &Name)> =
            function.rules.iter().filter_map(|rule| Some((rule.slot, rule.field.as_ref()?))).collect();
        let Some(&(slot, _)) = options.first() else { return Ok(()) };
        let option = |arg: &Value| {
            arg.as_str().and_then(|text| options.iter().find(|(_, name)| name.eq_ignore_ascii_case(&text)))
        };
        let positional = function.params.len().saturating_sub(1).min(args.len());
        let first = (0..positional)
            .find(|&at| option(&args[at]).is_some() && (args.len() - at).is_multiple_of(2))
            .unwrap_or(positional);
        let mut given = Struct::default();
        for pair in args[first..].chunks(2) {
            let (Some((_, name)), [_, value]) = (option(&pair[0]), pair) else {
                let known: Vec<&str> = options.iter().map(|(_, name)| &***name).collect();
                bail!("{}: options must be pairs of a name ({}) and a value", function.code.name, known.join(", "));
            };
            given.set((*name).clone(), value.clone());
        }
        args.truncate(first);
        self.frame.nargin = first;
        self.frame.slots[slot] = Some(given.into());
        Ok(())
    }

    fn share_variables(&mut self, function: &UserFunction, environment: Environment) {
        let shared = match &function.nesting {
            Nesting::None => None,
            Nesting::Parent(names) => {
                let links = names.iter().map(|name| (name.clone(), Rc::default())).collect();
                Some(Rc::new(SharedVariables { owner: function.code.scope.clone(), links }))
            }
            Nesting::Child(parent) => environment.shared.cloned().or_else(|| self.variables_of(parent)),
        };
        for (name, link) in shared.iter().flat_map(|shared| &shared.links) {
            let is_parent = matches!(function.nesting, Nesting::Parent(_));
            if let Some(slot) = if is_parent { self.frame.find(name) } else { function.shared_slot(name) } {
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
