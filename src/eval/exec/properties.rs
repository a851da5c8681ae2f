//! The properties of `classdef` objects: access rules, `get` and `set` methods, and validators.

use std::rc::Rc;

use super::hints::with_nearest;
use super::steps::{Put, Step};
use crate::error::{Result, Span, bail, err};
use crate::eval::Evaluator;
use crate::eval::frame::{Environment, Nargout};
use crate::eval::loader::classdef::{Property, definition};
use crate::eval::tree::{Field, PropertyCache};
use crate::value::{Instance, Method, Object, Operation, Value, Values};

impl Evaluator {
    /// The `get` or `set` method, unless it is the running function, which accesses the property
    /// directly.
    fn accessor<'a>(&self, method: &'a Option<Rc<Method>>) -> Option<&'a Method> {
        method.as_deref().filter(|method| method.name != self.frame.code.name)
    }

    /// Fills the site's inline cache with what the fast walker may do with this property.
    fn cache_property(&mut self, object: &Object, property: &Property, field: &Field) {
        let instance = object.data_as::<Instance>();
        let position = instance.and_then(|own| own.properties.borrow().position(&field.name));
        let Some(position) =
            position.filter(|_| field.property.get().class_id != object.class.id())
        else {
            return;
        };
        let is_readable = self.may_access(property.get_access, &property.owner)
            && self.accessor(&property.getter).is_none()
            && self.indexing_method(object, Operation::Subsref).is_none()
            && !object.class.methods().contains_key(&field.name);
        let is_writable = self.may_access(property.set_access, &property.owner)
            && self.accessor(&property.setter).is_none()
            && self.indexing_method(object, Operation::Subsasgn).is_none()
            && property.validator.is_none()
            && !property.is_constant;
        let class_id = object.class.id();
        let position = position as u32;
        field.property.set(PropertyCache { class_id, position, is_readable, is_writable });
    }

    pub(super) fn property(
        &mut self,
        object: &Rc<Object>,
        field: &Field,
        span: Span,
    ) -> Result<Value> {
        let name = &field.name;
        let properties = &definition(&object.class).properties;
        let (Some(property), Some(instance)) = (properties.get(name), object.data_as::<Instance>())
        else {
            let members = properties.keys().chain(object.class.methods().keys());
            let error = err!("subsref: unknown method or property: {name}");
            return Err(with_nearest(error, name, members.map(|name| &**name)));
        };
        if !self.may_access(property.get_access, &property.owner) {
            let access = property.get_access.name();
            bail!(
                "subsref: property '{name}' has {access} access and cannot be obtained in this \
                 context"
            );
        }
        if let Some(getter) = self.accessor(&property.getter) {
            let mut args = Values::from_iter([Value::Object(object.clone())]);
            return self.call_method_for_value(getter, &mut args, span);
        }
        self.cache_property(object, property, field);
        Ok(instance.properties.borrow().get(name).cloned().unwrap_or_default())
    }

    /// `object.field<rest> = put`
    pub(super) fn store_in_property(
        &mut self,
        object: &mut Rc<Object>,
        field: &Field,
        rest: &[Step],
        put: Put,
        span: Span,
    ) -> Result<()> {
        let name = &field.name;
        let class = object.class.clone();
        let Some(property) = definition(&class).properties.get(name) else {
            bail!("subsasgn: unknown property: {name}");
        };
        if property.is_constant {
            bail!("subsasgn: cannot assign constant property: {name}");
        }
        self.cache_property(object, property, field);
        // If the property holds a handle, the assignment changes that object and not the property.
        if !rest.is_empty() && holds_handle(object, name, &rest[0]) {
            let mut held = self.property(object, field, span)?;
            return self.store(&mut held, rest, put, span);
        }
        if !self.may_access(property.set_access, &property.owner) {
            let access = property.set_access.name();
            bail!(
                "subsasgn: property '{name}' has {access} access and cannot be set in this context"
            );
        }
        let setter = self.accessor(&property.setter);
        if setter.is_none() && property.validator.is_none() {
            return self.store_directly(object, name, rest, put, span);
        }
        let mut value =
            if rest.is_empty() { Value::empty() } else { self.property(object, field, span)? };
        self.store(&mut value, rest, put, span)?;
        let value = self.validated(property, value)?;
        let Some(setter) = setter else {
            return self.store_directly(object, name, &[], Put::Value(value), span);
        };
        let mut args = Values::from_iter([Value::Object(object.clone()), value]);
        let mut results = Values::new();
        let nargout = Nargout::count(usize::from(!class.is_handle));
        self.call_method(setter, &mut args, nargout, span, &mut results)?;
        if let Some(Value::Object(changed)) = results.pop() {
            *object = changed;
        }
        Ok(())
    }

    fn store_directly(
        &mut self,
        object: &mut Rc<Object>,
        name: &str,
        rest: &[Step],
        put: Put,
        span: Span,
    ) -> Result<()> {
        Object::make_writable(object);
        let properties = object.data_as::<Instance>().map(|instance| &instance.properties);
        let Some((properties, position)) =
            properties.and_then(|cell| Some((cell, cell.borrow().position(name)?)))
        else {
            bail!("subsasgn: no set method is defined for the dependent property '{name}'");
        };
        let exchange = |value| {
            std::mem::replace(&mut properties.borrow_mut().records_mut()[0][position], value)
        };
        let mut value = exchange(Value::empty());
        let result = self.store(&mut value, rest, put, span);
        Object::note_store(object, &value);
        exchange(value);
        result
    }

    /// The value in the size and class that the property declares, once its validators accept it.
    pub(super) fn validated(&mut self, property: &Property, value: Value) -> Result<Value> {
        let Some(validator) = &property.validator else { return Ok(value) };
        let mut args = Values::from_iter([value]);
        let mut results = Values::new();
        self.call_user(validator, Environment::default(), &mut args, Nargout::ONE, &mut results)?;
        self.single_value(&mut results, false)
    }
}

/// Whether `next` changes a handle object that the property holds, and not the property itself.
fn holds_handle(object: &Object, name: &str, next: &Step) -> bool {
    let Some(instance) = object.data_as::<Instance>() else { return false };
    let properties = instance.properties.borrow();
    let held = properties.get(name).and_then(Value::as_object);
    // Parentheses on objects that form arrays may replace an element, or grow the array.
    held.is_some_and(|held| {
        held.class.is_handle && (held.class.is_builtin() || !matches!(next, Step::Paren(_)))
    })
}
