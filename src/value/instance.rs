//! The data of objects whose class a `classdef` file defines.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

use super::{Array, Name, Object, ObjectClass, ObjectData, Shape, State, Struct, Summarize, Value};
use crate::error::{Result, bail};

/// A single object.
#[derive(Clone, Debug)]
pub struct Instance {
    /// A scalar struct, which must not stay borrowed while user code runs.
    pub properties: RefCell<Struct>,
    /// The member's name, if the object belongs to an enumeration.
    pub member: OnceCell<Name>,
    pub subscriptions: RefCell<Vec<Subscription>>,
}

/// A listener, as the source of its events knows it.
#[derive(Clone, Debug)]
pub struct Subscription {
    /// Names of events, or for a property such as `Level.PostSet`.
    pub topics: Vec<String>,
    pub listener: Listener,
    pub is_running: Rc<Cell<bool>>,
}

#[derive(Clone, Debug)]
pub enum Listener {
    /// Lasts as long as the source.
    Owned(Value),
    /// Lasts as long as the user holds it.
    Borrowed(Weak<Object>),
}

impl Listener {
    /// The listener's object, unless it has been deleted or freed.
    pub fn live(&self) -> Option<Rc<Object>> {
        let object = match self {
            Self::Owned(value) => value.as_object().cloned(),
            Self::Borrowed(weak) => weak.upgrade(),
        };
        object.filter(|object| !object.is_deleted())
    }
}

/// An array of objects of one class, of any size but 1x1.
#[derive(Clone, Debug)]
pub struct ObjectArray {
    /// A cell array of single objects.
    objects: Value,
}

impl Instance {
    pub fn value(class: Rc<ObjectClass>, properties: Struct) -> Value {
        let instance = Self {
            properties: RefCell::new(properties),
            member: OnceCell::new(),
            subscriptions: RefCell::default(),
        };
        Object::new(class, Box::new(instance)).into()
    }
}

impl ObjectArray {
    /// Makes an object array from a cell array of objects. A single object is returned as itself.
    pub fn value(class: &Rc<ObjectClass>, objects: Value) -> Result<Value> {
        let is_object = |element: &Value| element.as_object().is_some();
        match objects.as_cell().map(Array::as_slice) {
            Some([single]) if is_object(single) => Ok(single.clone()),
            Some(all) if all.iter().all(is_object) => {
                let array = Object::new(class.clone(), Box::new(Self { objects }));
                // The elements have their own destructors.
                array.mark_deleted();
                Ok(array.into())
            }
            _ => bail!("an array of {} objects cannot have empty elements", class.name),
        }
    }

    pub fn objects(&self) -> &[Value] {
        self.objects.as_cell().map_or(&[], Array::as_slice)
    }
}

/// The usual display of an object: a line for each public property.
pub fn display_properties(
    class: &ObjectClass,
    properties: &Struct,
    summarize: Summarize,
) -> Result<Vec<u8>> {
    let mut text = format!("  {} object with properties:\n\n", class.name).into_bytes();
    let width = class.public_properties.iter().map(|name| name.len()).max().unwrap_or(0);
    for name in &class.public_properties {
        let value = properties.get(name).cloned().unwrap_or_default();
        text.extend(format!("      {name:>width$}: ").bytes());
        text.extend(summarize(&value)?);
        text.push(b'\n');
    }
    Ok(text)
}

impl ObjectData for Instance {
    fn duplicate(&self) -> Box<dyn ObjectData> {
        Box::new(self.clone())
    }

    fn state(&self) -> Result<State> {
        let header = self.label().map_or_else(Value::empty, Value::from);
        Ok(State { header, contents: self.properties.borrow().clone().into() })
    }

    fn restore(&self, contents: &Value) -> Result<()> {
        for (name, value) in contents.as_struct().into_iter().flat_map(Struct::entries) {
            self.properties.borrow_mut().set(name.clone(), value.clone());
        }
        Ok(())
    }

    fn display(&self, class: &ObjectClass, summarize: Summarize) -> Result<Vec<u8>> {
        display_properties(class, &self.properties.borrow(), summarize)
    }

    fn label(&self) -> Option<&str> {
        self.member.get().map(|name| &**name)
    }

    fn export(&self, class: &ObjectClass) -> Result<Value> {
        let properties = self.properties.borrow();
        let public = properties.entries().filter(|entry| class.public_properties.contains(entry.0));
        Ok(Value::record(public.map(|(name, value)| (name.clone(), value.clone()))))
    }

    fn elements(&self, this: &Rc<Object>) -> Option<Value> {
        Some(Array::scalar(Value::Object(this.clone())).into())
    }

    fn with_elements(&self, class: &Rc<ObjectClass>, elements: Value) -> Result<Value> {
        ObjectArray::value(class, elements)
    }

    fn for_each_value(&self, visit: &mut dyn FnMut(&Value)) {
        // Properties that are being changed are skipped, which only keeps more objects alive.
        if let Ok(properties) = self.properties.try_borrow() {
            properties.records().iter().flatten().for_each(&mut *visit);
        }
        for subscription in self.subscriptions.try_borrow().iter().flat_map(|all| all.iter()) {
            if let Listener::Owned(listener) = &subscription.listener {
                visit(listener);
            }
        }
    }

    fn clear(&self) {
        drop(self.subscriptions.take());

        drop(self.properties.take());
    }
}

impl ObjectData for ObjectArray {
    fn duplicate(&self) -> Box<dyn ObjectData> {
        Box::new(self.clone())
    }

    fn state(&self) -> Result<State> {
        Ok(State { header: Value::empty(), contents: self.objects.clone() })
    }

    fn display(&self, class: &ObjectClass, _: Summarize) -> Result<Vec<u8>> {
        let names: String =
            class.public_properties.iter().map(|name| format!("    {name}\n")).collect();
        Ok(format!("  {} object array with properties:\n\n{names}", class.name).into_bytes())
    }

    fn export(&self, _: &ObjectClass) -> Result<Value> {
        Ok(self.objects.clone())
    }

    fn shape(&self) -> Shape {
        self.objects.shape()
    }

    fn elements(&self, _: &Rc<Object>) -> Option<Value> {
        Some(self.objects.clone())
    }

    fn elements_mut(&mut self) -> Option<&mut Value> {
        Some(&mut self.objects)
    }

    fn with_elements(&self, class: &Rc<ObjectClass>, elements: Value) -> Result<Value> {
        Self::value(class, elements)
    }

    fn for_each_value(&self, visit: &mut dyn FnMut(&Value)) {
        visit(&self.objects);
    }
}
