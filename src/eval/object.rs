//! What objects do: properties, methods, overloaded operators and indexing, display and
//! destruction.

use std::borrow::Cow;
use std::rc::Rc;

use super::Evaluator;
use super::assign::Put;
use super::call::Environment;
use super::chain::{Path, Step};
use super::class::{Access, Method, definition};
use super::code::Callee;
use super::frame::Wanted;
use super::tree::Field;
use crate::error::{Result, Span, bail, err};
use crate::syntax::ast::BinaryOp;
use crate::value::{Array, ClassInfo, Name, Object, Struct, Value, Values, take_abandoned_objects};

/// The hidden property that holds the name of a member of an enumeration.
pub const MEMBER_NAME: &str = "(member)";

pub(super) fn class_of(value: &Value) -> Option<&Rc<ClassInfo>> {
    match value {
        Value::Object(object) => Some(&object.class),
        Value::Objects(objects) => objects.first().and_then(class_of),
        _ => None,
    }
}

fn method_of(value: &Value, name: &str) -> Option<Rc<Method>> {
    definition(class_of(value)?).methods.get(name).cloned()
}

fn member_name(value: &Value) -> Option<Value> {
    let Value::Object(object) = value else { return None };
    object.properties.borrow().get(MEMBER_NAME).cloned()
}

impl Evaluator {
    /// Whether the running code may touch a member that `owner` declares.
    fn may_access(&mut self, access: Access, owner: &str) -> bool {
        let Some(current) = self.frame.code.file.class.clone() else {
            return access == Access::Public;
        };
        let mut inherits = |from: &str, of: &str| matches!(self.lookup(from), Ok(Some(Callee::Class(class))) if class.is_a(of));
        match access {
            Access::Public => true,
            Access::Private => &*current == owner,
            Access::Protected => inherits(&current, owner) || inherits(owner, &current),
        }
    }

    pub(super) fn call_method(
        &mut self,
        method: &Method,
        args: &mut Values,
        wanted: Wanted,
        span: Span,
        out: &mut Values,
    ) -> Result<()> {
        let name = &method.function.code.name;
        if !self.may_access(method.access, &method.owner) {
            let access = method.access.name();
            bail!("{name}: method '{name}' has {access} access and cannot be run in this context");
        }
        if let ("delete", Some(Value::Object(object))) = (&**name, args.first()) {
            object.destroyed.set(true);
        }
        self.frame.position = span;
        self.call_user(&method.function, Environment::default(), args, wanted, out)
    }

    /// Calls the method `name` of the first argument that has one, and returns whether any had.
    pub(super) fn dispatch_on_class(
        &mut self,
        name: &str,
        args: &mut Values,
        wanted: Wanted,
        span: Span,
        out: &mut Values,
    ) -> Result<bool> {
        if let Some(method) = args.iter().find_map(|arg| method_of(arg, name)) {
            return self.call_method(&method, args, wanted, span, out).map(|()| true);
        }
        let member = args.first().filter(|_| name == "char").and_then(member_name);
        Ok(member.map(|member| out.push(member)).is_some())
    }

    /// The result of the method `name`, if `receiver` is an object that has one.
    #[inline]
    pub(super) fn call_method_of(
        &mut self,
        receiver: &Value,
        name: &str,
        args: &[Value],
        span: Span,
    ) -> Result<Option<Value>> {
        let Some(method) = method_of(receiver, name) else { return Ok(None) };
        let mut results = Values::new();
        self.call_method(&method, &mut args.into(), Wanted::ONE, span, &mut results)?;
        self.sole(&mut results, false).map(Some)
    }

    pub(super) fn operate_on_objects(
        &mut self,
        op: BinaryOp,
        a: Value,
        b: Value,
        span: Span,
    ) -> Result<Value> {
        let operands = [a, b];
        for receiver in &operands {
            if let Some(result) =
                self.call_method_of(receiver, op.function_name(), &operands, span)?
            {
                return Ok(result);
            }
        }
        match (&operands, op) {
            ([Value::Object(a), Value::Object(b)], BinaryOp::Eq | BinaryOp::Ne)
                if a.class.is_handle || member_name(&operands[0]).is_some() =>
            {
                Ok((Rc::ptr_eq(a, b) == (op == BinaryOp::Eq)).into())
            }
            _ => {
                let class =
                    operands.iter().find_map(class_of).map_or("object", |class| &class.name);
                bail!("{} method not defined for {class} class", op.function_name())
            }
        }
    }

    /// Whether indexing goes through the class's own method. Inside the class it never does.
    pub(super) fn overloads(&self, value: &Value, name: &str) -> bool {
        let is_inside = |class: &ClassInfo| {
            self.frame.code.file.class.as_ref().is_some_and(|current| class.is_a(current))
        };
        class_of(value)
            .is_some_and(|class| definition(class).methods.contains_key(name) && !is_inside(class))
    }

    pub(super) fn overloaded_end(
        &mut self,
        value: &Value,
        position: usize,
        count: usize,
    ) -> Result<Option<Value>> {
        if class_of(value).is_none() {
            return Ok(None);
        }
        let span = self.frame.position;
        if let Some(last) = self.call_method_of(
            value,
            "end",
            &[value.clone(), (position + 1).into(), count.into()],
            span,
        )? {
            return Ok(Some(last));
        }
        match count {
            1 => self.call_method_of(value, "numel", std::slice::from_ref(value), span),
            _ => self.call_method_of(value, "size", &[value.clone(), (position + 1).into()], span),
        }
    }

    pub(super) fn call_subsref(
        &mut self,
        object: Value,
        mut path: Path,
        wanted: Wanted,
        span: Span,
        out: &mut Values,
    ) -> Result<()> {
        let mut steps = Vec::new();
        while let Some(step) =
            self.next_step(&mut path, Some(&object).filter(|_| steps.is_empty()))?
        {
            steps.push(step);
        }
        self.dispatch(
            "subsref",
            None,
            &mut Values::from_iter([object, substruct(&steps)]),
            wanted,
            span,
            out,
        )
    }

    pub(super) fn call_subsasgn(
        &mut self,
        object: &mut Value,
        steps: &[Step],
        value: Value,
        span: Span,
    ) -> Result<()> {
        if let Some(changed) = self.call_method_of(
            object,
            "subsasgn",
            &[object.clone(), substruct(steps), value],
            span,
        )? {
            *object = changed;
        }
        Ok(())
    }

    /// `object.name<path>`
    pub(super) fn member_of_object(
        &mut self,
        object: &Rc<Object>,
        name: &str,
        path: Path,
        wanted: Wanted,
        span: Span,
        out: &mut Values,
    ) -> Result<()> {
        let Some(method) = definition(&object.class).methods.get(name) else {
            let value = self.property(object, name, span)?;
            return self.walk(value, path, wanted, span, out);
        };
        let receiver =
            (!method.is_static).then(|| Value::Object(object.clone())).into_iter().collect();
        self.call_along(path, receiver, wanted, span, out, &mut |evaluator, args, wanted, out| {
            evaluator.call_method(method, args, wanted, span, out)
        })
    }

    /// The `get.name` or `set.name` method, unless that is what is running.
    fn accessor(&self, class: &ClassInfo, kind: &str, name: &str) -> Option<Rc<Method>> {
        let is_wanted = |key: &str| key.strip_prefix(kind).is_some_and(|rest| rest == name);
        let methods = &definition(class).methods;
        methods
            .iter()
            .find(|(key, _)| is_wanted(key))
            .map(|(_, method)| method.clone())
            .filter(|_| !is_wanted(&self.frame.code.name))
    }

    pub(super) fn property(
        &mut self,
        object: &Rc<Object>,
        name: &str,
        span: Span,
    ) -> Result<Value> {
        let own = definition(&object.class);
        let Some(property) = own.properties.get(name) else {
            let members = own.properties.keys().chain(own.methods.keys()).map(|name| &**name);
            return Err(super::hints::with_nearest(
                err!("subsref: unknown method or property: {name}"),
                name,
                members,
            ));
        };
        if !self.may_access(property.get_access, &property.owner) {
            let access = property.get_access.name();
            bail!(
                "subsref: property '{name}' has {access} access and cannot be obtained in this \
                 context"
            );
        }
        let Some(getter) = self.accessor(&object.class, "get.", name) else {
            return Ok(object.properties.borrow().get(name).cloned().unwrap_or_default());
        };
        let mut results = Values::new();
        self.call_method(
            &getter,
            &mut Values::from_iter([Value::Object(object.clone())]),
            Wanted::ONE,
            span,
            &mut results,
        )?;
        self.sole(&mut results, false)
    }

    /// `object.name<rest> = put`
    pub(super) fn store_in_property(
        &mut self,
        object: &mut Rc<Object>,
        name: &Name,
        rest: &[Step],
        put: Put,
        span: Span,
    ) -> Result<()> {
        let class = object.class.clone();
        let Some(property) = definition(&class).properties.get(name) else {
            bail!("subsasgn: unknown property: {name}");
        };
        if property.is_constant {
            bail!("subsasgn: cannot assign constant property: {name}");
        }
        // A handle that the property holds is changed through it, and the property is not set.
        if !rest.is_empty() && object.properties.borrow().get(name).is_some_and(is_shared) {
            let mut held = self.property(object, name, span)?;
            return self.store(&mut held, rest, put, span);
        }
        if !self.may_access(property.set_access, &property.owner) {
            let access = property.set_access.name();
            bail!(
                "subsasgn: property '{name}' has {access} access and cannot be set in this context"
            );
        }
        if let Some(setter) = self.accessor(&class, "set.", name) {
            let mut value =
                if rest.is_empty() { Value::empty() } else { self.property(object, name, span)? };
            self.store(&mut value, rest, put, span)?;
            let mut args = Values::from_iter([Value::Object(object.clone()), value]);
            let mut results = Values::new();
            self.call_method(
                &setter,
                &mut args,
                Wanted::count(usize::from(!class.is_handle)),
                span,
                &mut results,
            )?;
            if let Some(Value::Object(changed)) = results.pop() {
                *object = changed;
            }
            return Ok(());
        }
        let object: &Object = if class.is_handle { object } else { Rc::make_mut(object) };
        let Some(position) = object.properties.borrow().position(name) else {
            bail!("subsasgn: no set method is defined for the dependent property '{name}'");
        };
        let exchange = |value| {
            std::mem::replace(&mut object.properties.borrow_mut().records_mut()[0][position], value)
        };
        let mut value = exchange(Value::empty());
        let result = self.store(&mut value, rest, put, span);
        exchange(value);
        result
    }

    /// Shows an object through its own `display` or `disp`, and returns whether it has one.
    pub(super) fn show_by_method(
        &mut self,
        name: &str,
        object: &Value,
        span: Span,
    ) -> Result<bool> {
        let mut args = Values::from_iter([object.clone()]);
        let wanted = Wanted::default();
        if let Some(display) = method_of(object, "display") {
            self.frame.displayed = Some(name.into());
            let outcome = self.call_method(&display, &mut args, wanted, span, &mut Values::new());
            self.frame.displayed = None;
            return outcome.map(|()| true);
        }
        if let Some(disp) = method_of(object, "disp") {
            self.session.out.write(format!("{name} =\n\n").as_bytes())?;
            self.call_method(&disp, &mut args, wanted, span, &mut Values::new())?;
            return self.session.out.write(b"\n").map(|()| true);
        }
        let Some(member) = member_name(object) else { return Ok(false) };
        self.session
            .out
            .write(format!("{name} = {}\n", member.as_str().unwrap_or_default()).as_bytes())
            .map(|()| true)
    }

    /// Runs the `delete` method of each object that nothing refers to any more. Their errors become
    /// warnings.
    #[cold]
    pub(super) fn destroy_abandoned(&mut self, span: Span) {
        for object in take_abandoned_objects() {
            let mut args = Values::from_iter([Value::Object(Rc::new(object))]);
            let Some(method) = method_of(&args[0], "delete") else { continue };
            self.frame.position = span;
            let outcome = self.call_user(
                &method.function,
                Environment::default(),
                &mut args,
                Wanted::default(),
                &mut Values::new(),
            );
            if let Err(error) = outcome {
                // There is no statement left to fail.
                let _ = self.session.warn(
                    "",
                    &format!("error caught while cleaning up:\n{error}"),
                    None,
                );
            }
        }
    }

    /// `subsref` and `subsasgn` as builtins: applies a chain that is given as a struct array.
    pub(super) fn index_by(
        &mut self,
        mut value: Value,
        chain: &Struct,
        new: Option<Value>,
        nargout: usize,
    ) -> Result<Values> {
        let steps = steps_of(chain)?;
        let span = self.frame.position;
        let mut results = Values::new();
        match new {
            None => self.walk(
                value,
                Path::Evaluated(&steps),
                Wanted::count(nargout),
                span,
                &mut results,
            )?,
            Some(new) => {
                let deletes = matches!((&new, steps.last()), (Value::Double(array), Some(Step::Paren(_))) if array.shape()[..] == [0, 0]);
                self.store(
                    &mut value,
                    &steps,
                    if deletes { Put::Delete } else { Put::Value(new) },
                    span,
                )?;
                results.push(value);
            }
        }
        Ok(results)
    }
}

fn is_shared(value: &Value) -> bool {
    matches!(value, Value::Map(_)) || class_of(value).is_some_and(|class| class.is_handle)
}

fn substruct(steps: &[Step]) -> Value {
    let record = |step: &Step| match step {
        Step::Paren(args) => vec!["()".into(), Array::row(args.to_vec()).into()],
        Step::Brace(args) => vec!["{}".into(), Array::row(args.to_vec()).into()],
        Step::Field(field) => vec![".".into(), (*field.name).into()],
    };
    Struct::with_names(&["type", "subs"], Array::row(steps.iter().map(record).collect())).into()
}

fn steps_of(chain: &Struct) -> Result<Vec<Step<'static>>> {
    let (Some(kind), Some(subs)) = (chain.position("type"), chain.position("subs")) else {
        bail!("IDX argument must be a struct array with fields \"type\" and \"subs\"");
    };
    let step = |record: &Vec<Value>| {
        let args = || {
            record[subs].as_cell().map_or(std::slice::from_ref(&record[subs]), |cell| cell).into()
        };
        match (record[kind].as_bytes(), record[subs].as_str()) {
            (Some(b"()"), _) => Ok(Step::Paren(args())),
            (Some(b"{}"), _) => Ok(Step::Brace(args())),
            (Some(b"."), Some(name)) => Ok(Step::Field(Cow::Owned(Field::new(name.into())))),
            _ => bail!("type string must be \"()\", \"{{}}\", or \".\" with a field name"),
        }
    };
    chain.records().iter().map(step).collect()
}
