//! Converts function handles and objects to tagged structs for `save`, and back again for `load`.

use std::hash::{BuildHasher, RandomState};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::formats::saved::portable::{self, StandIn, map_children};
use crate::runtime::prelude::*;
use crate::syntax::unparse_lambda;
use crate::value::{Function, Object, ObjectArray, ObjectClass, ObjectData, State};

/// Where the first release kept the name of an enumeration's member, among its properties.
const MEMBER_FIELD: &str = "(member)";

/// Replaces the handles and objects in the variables of one `save` with stand-in structs.
pub struct Packer {
    /// Keeps the identities apart from those of other saves that are appended to the same file.
    prefix: u64,
    identities: FxHashMap<*const Object, usize>,
    /// The handle objects that the current variable already holds in full. Each variable stands
    /// alone, so that it can be loaded without the others.
    written: FxHashSet<*const Object>,
    /// The results of `saveobj` stay alive, so that no later object reuses an address in them.
    saved_forms: Vec<Value>,
}

impl Default for Packer {
    fn default() -> Self {
        Self {
            prefix: RandomState::new().hash_one(std::time::SystemTime::now()),
            identities: FxHashMap::default(),
            written: FxHashSet::default(),
            saved_forms: Vec::new(),
        }
    }
}

impl Packer {
    pub fn pack(&mut self, cx: &mut Context, variable: &Value) -> Result<Value> {
        self.written.clear();
        self.pack_at(cx, variable, 0)
    }

    fn pack_at(&mut self, cx: &mut Context, value: &Value, depth: usize) -> Result<Value> {
        let plain = match value {
            Value::Function(function) => function_stand_in(cx, value, function)?.into(),
            Value::Object(object) => self.object_stand_in(cx, object)?.into(),
            _ => value.clone(),
        };
        map_children(&plain, depth, &mut |child, depth| self.pack_at(cx, child, depth))
    }

    fn object_stand_in(&mut self, cx: &mut Context, object: &Rc<Object>) -> Result<StandIn> {
        let class = &*object.class.name;
        if let Some(array) = object.data_as::<ObjectArray>() {
            return Ok(StandIn::new(portable::OBJECTS, class.into(), array.state()?.contents));
        }
        let mut identity = None;
        if object.class.is_handle {
            let next = self.identities.len();
            let number = *self.identities.entry(Rc::as_ptr(object)).or_insert(next);
            let text = identity.insert(format!("{:x}-{number}", self.prefix));
            if !self.written.insert(Rc::as_ptr(object)) {
                return Ok(StandIn::new(portable::REFERENCE, text.as_str().into(), Value::empty()));
            }
        }
        let mut object = object;
        if object.class.methods().contains_key("saveobj") {
            let form = cx.call_named("saveobj", &[Value::Object(object.clone())])?;
            let form = &*self.saved_forms.push_mut(form);
            match form.as_object().filter(|own| &*own.class.name == class) {
                Some(changed) => object = changed,
                None => {
                    let stand_in = StandIn::new(portable::SAVED_FORM, class.into(), form.clone());
                    return Ok(StandIn { identity, ..stand_in });
                }
            }
        }
        let State { header, contents } = object.data.state()?;
        let contents = without_transient(&object.class, contents);
        Ok(StandIn { identity, ..StandIn::new(class, header, contents) })
    }
}

/// An object's contents without the properties that its class marks as `Transient`.
fn without_transient(class: &ObjectClass, mut contents: Value) -> Value {
    if let Value::Struct(properties) = &mut contents {
        for property in class.properties.iter().filter(|property| property.is_transient) {
            Rc::make_mut(properties).remove_field(&property.name);
        }
    }
    contents
}

fn function_stand_in(cx: &mut Context, handle: &Value, function: &Function) -> Result<StandIn> {
    let closure = match function {
        Function::Anonymous(closure) => closure,
        Function::Named { name, .. } => {
            return Ok(match file_of_local_function(cx, handle, name) {
                Some(file) => StandIn::new(portable::LOCAL_FUNCTION, (**name).into(), file.into()),
                None => StandIn::new(portable::HANDLE, (**name).into(), Struct::default().into()),
            });
        }
    };
    let text = unparse_lambda(&closure.lambda).into();
    let captures = closure.captures.iter().map(|found| (found.name.clone(), found.value.clone()));
    Ok(match &closure.formula {
        Some(formula) => StandIn::new(portable::INLINE, (**formula).into(), text),
        None => StandIn::new(portable::HANDLE, text, Value::record(captures)),
    })
}

/// The file of a subfunction or a private function, which its name alone would not find again.
fn file_of_local_function(cx: &mut Context, handle: &Value, name: &str) -> Option<String> {
    let info = cx.describe(handle).ok()?.filter(|info| info.is_file && !name.contains('.'))?;
    let path = info.definition?.source.path.clone()?;
    let is_local = path.file_stem()? != name || path.parent()?.ends_with("private");
    is_local.then(|| path.to_string_lossy().into_owned())
}

/// Restores the handles and objects from the stand-in structs of one `load`.
#[derive(Default)]
pub struct Unpacker {
    handles: FxHashMap<String, Value>,
}

impl Unpacker {
    pub fn unpack(&mut self, cx: &mut Context, variable: &Value) -> Result<Value> {
        self.unpack_at(cx, variable, 0)
    }

    fn unpack_at(&mut self, cx: &mut Context, value: &Value, depth: usize) -> Result<Value> {
        let Some(stand_in) = StandIn::of(value) else {
            return self.children(cx, value, depth);
        };
        let text = || stand_in.main.as_str().ok_or_else(damaged);
        match stand_in.class.as_str() {
            portable::REFERENCE => self.handles.get(&*text()?).cloned().ok_or_else(damaged),
            portable::HANDLE => {
                let captures = self.children(cx, &stand_in.parts, depth + 1)?;
                let captures = captures.as_struct().ok_or_else(damaged)?.entries();
                let captures: Vec<_> = captures.map(|(n, v)| (n.clone(), v.clone())).collect();
                cx.make_handle(&text()?, &captures)
            }
            portable::LOCAL_FUNCTION => {
                let file = stand_in.parts.as_str().ok_or_else(damaged)?;
                Ok(cx.make_local_handle(&text()?, std::path::Path::new(&*file)))
            }
            portable::INLINE => {
                let lambda = stand_in.parts.as_str().ok_or_else(damaged)?;
                let names = lambda.trim_start_matches("@(").split(')').next().unwrap_or_default();
                let mut args = vec![stand_in.main.clone()];
                args.extend(names.split(", ").map(Value::from));
                cx.call_named("inline", &args)
            }
            portable::OBJECTS => {
                let objects = self.children(cx, &stand_in.parts, depth + 1)?;
                object_array(cx, &stand_in.main, objects)
            }
            _ => self.object(cx, stand_in, depth + 1),
        }
    }

    fn children(&mut self, cx: &mut Context, value: &Value, depth: usize) -> Result<Value> {
        map_children(value, depth, &mut |child, depth| self.unpack_at(cx, child, depth))
    }

    fn object(&mut self, cx: &mut Context, stand_in: StandIn, depth: usize) -> Result<Value> {
        let StandIn { class, main: mut header, parts: mut contents, identity } = stand_in;
        if let Some(known) = identity.as_ref().and_then(|identity| self.handles.get(identity)) {
            return Ok(known.clone());
        }
        if class == portable::SAVED_FORM {
            // The object does not exist until `loadobj` returns, so references to it become empty.
            self.handles.extend(identity.clone().map(|identity| (identity, Value::empty())));
            let form = self.children(cx, &contents, depth)?;
            let class = cx.find_class(&header.as_str().ok_or_else(damaged)?)?;
            return self.finish(cx, class.as_deref(), form, identity);
        }
        if let Value::Struct(properties) = &mut contents
            && let Some(member) = properties.get(MEMBER_FIELD).cloned()
        {
            Rc::make_mut(properties).remove_field(MEMBER_FIELD);
            header = member;
        }
        let header = self.children(cx, &header, depth)?;
        let Some(created) = cx.create_object(&class, &header)? else {
            let class = class.escape_debug();
            let message = format!(
                "load: the class '{class}' is not found, so its object is loaded as a struct"
            );
            cx.warn("mini-octave:load-object", &message)?;
            // A struct cannot refer to itself, so references from inside it become empty.
            self.handles.extend(identity.clone().map(|identity| (identity, Value::empty())));
            let contents =
                if contents.is_empty() { header } else { self.children(cx, &contents, depth)? };
            self.handles.extend(identity.map(|identity| (identity, contents.clone())));
            return Ok(contents);
        };
        self.handles.extend(identity.clone().map(|identity| (identity, created.clone())));
        let contents = self.children(cx, &contents, depth)?;
        // A member of an enumeration is the class's own object, which a file must not change.
        if let Some(object) = created.as_object().filter(|object| object.data.label().is_none()) {
            let contents = without_transient(&object.class, contents);
            object.data.restore(&contents)?;
            Object::note_store(object, &contents);
        }
        let class = created.as_object().map(|object| object.class.clone());
        self.finish(cx, class.as_deref(), created, identity)
    }

    /// Passes what was loaded through the class's `loadobj` method, if it has one.
    fn finish(
        &mut self,
        cx: &mut Context,
        class: Option<&ObjectClass>,
        mut loaded: Value,
        identity: Option<String>,
    ) -> Result<Value> {
        if let Some(class) = class
            && let Some(method) = class.methods().get("loadobj")
        {
            let prefix = if method.is_static { format!("{}.", class.name) } else { String::new() };
            loaded = cx.call_named(&format!("{prefix}loadobj"), &[loaded])?;
        }
        self.handles.extend(identity.map(|identity| (identity, loaded.clone())));
        Ok(loaded)
    }
}

/// The array of these objects. Without their class they stay a cell array, or become an empty
/// matrix, to which objects can be appended.
fn object_array(cx: &mut Context, class_name: &Value, objects: Value) -> Result<Value> {
    let elements = objects.as_cell().ok_or_else(damaged)?;
    let class = match elements.first() {
        Some(first) => first.as_object().map(|object| object.class.clone()),
        None => cx.find_class(&class_name.as_str().unwrap_or_default())?,
    };
    let Some(class) = class.filter(|class| !class.is_builtin()) else {
        return Ok(if elements.is_empty() {
            Array::<f64>::new(elements.shape().clone(), Vec::new()).into()
        } else {
            objects
        });
    };
    if elements.iter().any(|element| element.class_name() != &*class.name) {
        return Err(damaged());
    }
    ObjectArray::value(&class, objects)
}

fn damaged() -> Error {
    err!("a saved function or object is damaged")
}
