//! Instances of classes that scripts define.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::{Name, Struct};

/// What the library may know of a class. Its methods and access rules belong to the evaluator.
#[derive(Debug)]
pub struct ClassInfo {
    pub name: Name,
    /// Every class that it inherits from, `handle` included.
    pub ancestors: Vec<Name>,
    /// The properties that anyone may read and that are not hidden.
    pub public_properties: Vec<Name>,
    pub method_names: Vec<Name>,
    pub is_handle: bool,
    /// Whether a `delete` method is to run when the last reference to an instance goes.
    pub has_destructor: bool,
    pub definition: Box<dyn Any>,
}

impl ClassInfo {
    pub fn is_a(&self, name: &str) -> bool {
        &*self.name == name || self.ancestors.iter().any(|ancestor| &**ancestor == name)
    }
}

/// Instances of a handle class are changed in place. Those of a value class are copied on write.
#[derive(Clone, Debug)]
pub struct Object {
    pub class: Rc<ClassInfo>,
    /// A scalar struct. No borrow of it is held while user code runs.
    pub properties: RefCell<Struct>,
    pub destroyed: Cell<bool>,
}

thread_local! {
    /// `Drop` cannot run user code, so objects wait here for their `delete` method.
    static ABANDONED: RefCell<Vec<Object>> = const { RefCell::new(Vec::new()) };
    static ANY_ABANDONED: Cell<bool> = const { Cell::new(false) };
}

impl Object {
    pub fn new(class: Rc<ClassInfo>, properties: Struct) -> Self {
        Self { class, properties: RefCell::new(properties), destroyed: Cell::new(false) }
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        if self.class.has_destructor && !self.destroyed.get() {
            let last_state = Self::new(self.class.clone(), self.properties.take());
            last_state.destroyed.set(true);
            ANY_ABANDONED
                .set(ABANDONED.try_with(|waiting| waiting.borrow_mut().push(last_state)).is_ok());
        }
    }
}

#[inline]
pub fn has_abandoned_objects() -> bool {
    ANY_ABANDONED.get()
}

/// The objects whose `delete` method is due, oldest first.
pub fn take_abandoned_objects() -> Vec<Object> {
    ANY_ABANDONED.set(false);
    ABANDONED.take()
}
