//! Classes that are written in Rust.

use std::cell::RefCell;
use std::rc::Rc;

use super::builtin::{Builtin, NamedBuiltin};
use crate::error::Result;
use crate::value::{
    Access, Method, Methods, Name, Object, ObjectClass, ObjectData, PropertyInfo, Value,
};

/// Creates the data of a saved object from the header of its [`State`](crate::value::State).
pub type Create = fn(&Value) -> Result<Box<dyn ObjectData>>;

/// The declaration of a class. Its objects keep their contents in an [`ObjectData`].
#[derive(Debug)]
pub struct BuiltinClass {
    pub name: &'static str,
    pub ancestors: &'static [&'static str],
    pub properties: &'static [&'static str],
    /// Tables from `builtins!`. A method named after an operator, such as `plus`, overloads it.
    pub methods: &'static [&'static [Builtin]],
    /// `None` if objects of this class cannot be loaded from a file.
    pub create: Option<Create>,
}

impl BuiltinClass {
    /// The runtime class that objects point to. It is built once on each thread.
    pub fn resolved(&'static self) -> Rc<ObjectClass> {
        thread_local!(static RESOLVED: RefCell<Vec<Rc<ObjectClass>>> = RefCell::default());
        RESOLVED.with_borrow_mut(|resolved| {
            if let Some(class) = resolved.iter().find(|class| &*class.name == self.name) {
                return class.clone();
            }
            let names = |names: &[&str]| names.iter().copied().map(Name::from).collect();
            let methods = builtin_methods(self.name, self.methods);
            let mut class = ObjectClass::new(self.name.into(), names(self.ancestors), methods);
            class.public_properties = names(self.properties);
            let read_only = |name: &Name| PropertyInfo {
                name: name.clone(),
                get_access: Access::Public,
                set_access: Access::Private,
                is_constant: false,
                is_dependent: false,
                is_hidden: false,
                is_transient: false,
                is_observable: false,
            };
            class.properties = class.public_properties.iter().map(read_only).collect();
            resolved.push_mut(Rc::new(class)).clone()
        })
    }

    pub fn object(&'static self, data: impl ObjectData) -> Object {
        Object::new(self.resolved(), Box::new(data))
    }
}

/// A public method for each name of each builtin in the tables.
pub fn builtin_methods(owner: &str, tables: &[&'static [Builtin]]) -> Methods {
    let builtins = tables.iter().copied().flatten().flat_map(Builtin::each_name);
    builtins.map(|builtin| builtin_method(owner, builtin)).collect()
}

pub fn builtin_method(owner: &str, builtin: NamedBuiltin) -> (Name, Rc<Method>) {
    let method = Method {
        name: builtin.name.into(),
        owner: owner.into(),
        access: Access::Public,
        is_static: false,
        body: Rc::new(builtin),
    };
    (method.name.clone(), Rc::new(method))
}
