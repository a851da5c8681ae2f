//! `meta.class`, `meta.property` and `meta.method`: read-only descriptions of a class.

use crate::runtime::BuiltinClass;
use crate::runtime::prelude::*;
use crate::value::{
    Method, ObjectClass, ObjectData, PropertyInfo, Selector, State, Summarize, display_properties,
};

const fn described(name: &'static str, properties: &'static [&'static str]) -> BuiltinClass {
    BuiltinClass { name, ancestors: &[], properties, methods: &[relations::BUILTINS], create: None }
}

pub static CLASS: BuiltinClass = described(
    "meta.class",
    &[
        "Name",
        "Abstract",
        "Sealed",
        "SuperclassList",
        "SuperClassList",
        "PropertyList",
        "MethodList",
    ],
);
static PROPERTY: BuiltinClass = described(
    "meta.property",
    &["Name", "GetAccess", "SetAccess", "Constant", "Dependent", "Hidden"],
);
static METHOD: BuiltinClass = described("meta.method", &["Name", "Access", "Static"]);

#[derive(Clone, Debug)]
struct Description {
    properties: Struct,
    /// The class that it describes, or that has the member which it describes.
    subject: Rc<ObjectClass>,
}

impl ObjectData for Description {
    fn duplicate(&self) -> Box<dyn ObjectData> {
        Box::new(self.clone())
    }

    fn state(&self) -> Result<State> {
        Ok(State { header: Value::empty(), contents: self.properties.clone().into() })
    }

    fn display(&self, class: &ObjectClass, summarize: Summarize) -> Result<Vec<u8>> {
        display_properties(class, &self.properties, summarize)
    }

    fn get(&self, selector: Selector) -> Result<Option<Value>> {
        let Selector::Field(name) = selector else { return Ok(None) };
        let found = self.properties.get(name).cloned();
        found.map(Some).ok_or_else(|| err!("subsref: unknown method or property: {name}"))
    }
}

/// `values` are in the order of the kind's properties.
fn description(
    kind: &'static BuiltinClass,
    subject: &Rc<ObjectClass>,
    values: Vec<Value>,
) -> Value {
    let properties = Struct::with_names(kind.properties, Array::scalar(values));
    kind.object(Description { properties, subject: subject.clone() }).into()
}

fn describe_property(class: &Rc<ObjectClass>, own: &PropertyInfo) -> Value {
    let words = [&*own.name, own.get_access.name(), own.set_access.name()].map(Value::from);
    let flags = [own.is_constant, own.is_dependent, own.is_hidden].map(Value::from);
    description(&PROPERTY, class, [words, flags].concat())
}

/// The lists are cell arrays, as in Octave, which spells that of the superclasses in two ways.
fn describe(class: &Rc<ObjectClass>) -> Value {
    let superclasses: Value =
        Array::column(class.superclasses.iter().map(describe).collect()).into();
    let property = |own| describe_property(class, own);
    let method = |own: &Rc<Method>| {
        let values = vec![(*own.name).into(), own.access.name().into(), own.is_static.into()];
        description(&METHOD, class, values)
    };
    let methods = class.methods().values().filter(|own| !own.name.contains('.'));
    let values = vec![
        (*class.name).into(),
        class.is_abstract.into(),
        class.is_sealed.into(),
        superclasses.clone(),
        superclasses,
        Array::column(class.properties.iter().map(property).collect()).into(),
        Array::column(methods.map(method).collect()).into(),
    ];
    description(&CLASS, class, values)
}

builtins!(
    /// `m = metaclass (object)`
    ///
    /// A description of the object's class, with `Name`, `SuperclassList`, `PropertyList` and
    /// `MethodList`. `?Name` gives the same for the class with that name.
    ///
    /// >> disp (metaclass (inputParser ()).Name)
    /// inputParser
    fn metaclass(object: &Value) -> Result<Value> {
        match object.as_object() {
            Some(object) => Ok(describe(&object.class)),
            None => bail!("cannot convert '{}' into 'object'", object.class_name()),
        }
    }

    /// `m = meta.class.fromName (name)`
    ///
    /// A description of the class with this name, as from `metaclass`, or `[]` if there is none.
    ///
    /// >> disp (meta.class.fromName ('containers.Map').PropertyList{1}.Name)
    /// Count
    #[names("meta.class.fromName")]
    fn from_name(cx: &mut Context, name: String) -> Result<Value> {
        Ok(cx.find_class(&name)?.as_ref().map(describe).unwrap_or_default())
    }
);

mod relations {
    use super::Description;
    use crate::runtime::prelude::*;

    builtins!(
        /// `tf = eq (a, b)`, `tf = ne (a, b)`, `tf = lt (a, b)`, `tf = le (a, b)`,
        /// `tf = gt (a, b)`, `tf = ge (a, b)`
        ///
        /// A class is less than those that it inherits from.
        #[names("eq", "ne", "lt", "le", "gt", "ge")]
        fn compare(cx: &mut Context, a: &Value, b: &Value) -> Result<bool> {
            let subject = |value: &Value| {
                let own = value.as_object().and_then(|object| object.data_as::<Description>());
                own.map(|own| own.subject.clone()).ok_or_else(|| value.wrong_type())
            };
            let is_same = crate::ops::is_equal(a, b, false)?;
            let a = subject(a)?;
            let b = subject(b)?;
            Ok(match cx.name {
                "eq" => is_same,
                "ne" => !is_same,
                "lt" => !is_same && a.is_a(&b.name),
                "le" => a.is_a(&b.name),
                "gt" => !is_same && b.is_a(&a.name),
                _ => b.is_a(&a.name),
            })
        }
    );
}
