//! Old-style objects. Their own methods index them as structs, and other code cannot read them.

use std::borrow::Cow;
use std::rc::Rc;

use super::steps::{Put, Step};
use crate::error::{Result, Span, bail, err};
use crate::eval::Evaluator;
use crate::eval::tree::Field;
use crate::value::{Name, Object, ObjectClass, OldObject, Struct, Value};

/// The parent class through which `class` inherits from `ancestor`.
fn parent_towards<'a>(class: &'a ObjectClass, ancestor: &str) -> Option<&'a Name> {
    class.superclasses.iter().find(|parent| parent.is_a(ancestor)).map(|parent| &parent.name)
}

impl Evaluator {
    /// `class (fields, name, parents...)`
    pub(super) fn new_old_object(
        &mut self,
        mut fields: Struct,
        name: &Name,
        parents: &[Value],
    ) -> Result<Value> {
        let mut classes = Vec::new();
        for parent in parents {
            let object = parent.as_object().filter(|own| own.data_as::<OldObject>().is_some());
            let class = &object.ok_or_else(|| err!("parents must be objects"))?.class;
            let position = fields.add_field(&class.name);
            let is_one_each = parent.numel() == fields.numel() && !parent.is_scalar();
            for (at, record) in fields.records_mut().iter_mut().enumerate() {
                let own = || crate::ops::index(parent, &[(at + 1).into()]);
                record[position] = if is_one_each { own()? } else { parent.clone() };
            }
            classes.push(class.clone());
        }
        Ok(OldObject::value(&self.loader.old_class(&self.session, name, &classes), fields.into()))
    }

    /// The object that `load` makes of saved fields, among which are its parents.
    pub(super) fn restored_old_object(&mut self, name: &Name, fields: &Struct) -> Value {
        let is_parent = |(field, value): &(&Name, &Value)| value.class_name() == &***field;
        let parents = fields.entries().filter(is_parent).filter_map(|(_, value)| value.as_object());
        let parents: Vec<_> = parents.map(|parent| parent.class.clone()).collect();
        OldObject::value(
            &self.loader.old_class(&self.session, name, &parents),
            fields.clone().into(),
        )
    }

    fn running_class_of(&self, object: &Object) -> Result<Name> {
        let current = self.frame.code.file.class.clone();
        current.filter(|current| object.class.is_a(current)).ok_or_else(|| {
            err!("invalid index for class").with_hint(format!(
                "only the methods in the folder @{} may read the fields of its objects",
                object.class.name
            ))
        })
    }

    /// The struct that the running method sees: the object's own, or that of its ancestor.
    pub(super) fn visible_fields(&self, object: &Rc<Object>) -> Result<Value> {
        let current = self.running_class_of(object)?;
        let mut object = object;
        loop {
            let Some(OldObject { fields }) = object.data_as() else {
                bail!("invalid use of class object")
            };
            let parent = parent_towards(&object.class, &current);
            match parent.and_then(|parent| fields.as_struct()?.get(parent)?.as_object()) {
                Some(parent) => object = parent,
                None => return Ok(fields.clone()),
            }
        }
    }

    /// `object<steps> = put`, where the steps start with a field, or with an element and its field.
    pub(super) fn store_in_old_object(
        &mut self,
        object: &mut Rc<Object>,
        steps: &[Step],
        put: Put,
        span: Span,
    ) -> Result<()> {
        // Octave lets any code assign to a field.
        let current = self.running_class_of(object).unwrap_or_else(|_| object.class.name.clone());
        let mut steps = Cow::Borrowed(steps);
        if let Some(parent) = parent_towards(&object.class, &current) {
            let at = usize::from(matches!(steps[0], Step::Paren(_)));
            steps.to_mut().insert(at, Step::Field(Cow::Owned(Field::new(parent.clone()))));
        }
        match Rc::make_mut(object).data.elements_mut() {
            Some(fields) => self.store(fields, &steps, put, span),
            None => bail!("invalid use of class object"),
        }
    }
}
