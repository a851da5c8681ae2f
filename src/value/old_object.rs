//! The data of old-style objects, which `class (s, name)` makes from a struct array.

use std::rc::Rc;

use super::{Object, ObjectClass, ObjectData, Shape, State, Struct, Summarize, Value};
use crate::error::{Result, bail};

#[derive(Clone, Debug)]
pub struct OldObject {
    /// A struct array. Each parent object is in a field that is named after its class.
    pub fields: Value,
}

impl OldObject {
    pub fn value(class: &Rc<ObjectClass>, fields: Value) -> Value {
        Object::new(class.clone(), Box::new(Self { fields })).into()
    }
}

impl ObjectData for OldObject {
    fn duplicate(&self) -> Box<dyn ObjectData> {
        Box::new(self.clone())
    }

    fn state(&self) -> Result<State> {
        Ok(State { header: self.fields.clone(), contents: Value::empty() })
    }

    fn display(&self, class: &ObjectClass, _: Summarize) -> Result<Vec<u8>> {
        Ok(format!("  <class {}>\n", class.name).into_bytes())
    }

    fn export(&self, _: &ObjectClass) -> Result<Value> {
        Ok(self.fields.clone())
    }

    fn shape(&self) -> Shape {
        self.fields.shape()
    }

    fn elements(&self, _: &Rc<Object>) -> Option<Value> {
        Some(self.fields.clone())
    }

    fn elements_mut(&mut self) -> Option<&mut Value> {
        Some(&mut self.fields)
    }

    fn with_elements(&self, class: &Rc<ObjectClass>, elements: Value) -> Result<Value> {
        if elements.as_struct().is_none() {
            bail!("invalid use of class object");
        }
        Ok(Self::value(class, elements))
    }

    fn padding(&self) -> Option<Value> {
        let names = self.fields.as_struct()?.fields().iter();
        Some(Struct::scalar(names.map(|name| (name.clone(), Value::empty()))).into())
    }

    fn for_each_value(&self, visit: &mut dyn FnMut(&Value)) {
        visit(&self.fields);
    }
}
