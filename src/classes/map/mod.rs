//! `containers.Map`: a table in key order, shared by every variable that refers to it.

pub mod constructor;
pub mod methods;
mod overloads;
mod table;

use self::table::Map;
use crate::runtime::prelude::*;
use crate::runtime::{BuiltinClass, FromArgument};
use crate::value::{ObjectClass, ObjectData, Selector, State, Summarize};

pub static CLASS: BuiltinClass = BuiltinClass {
    name: "containers.Map",
    ancestors: &["handle"],
    properties: &["Count", "KeyType", "ValueType"],
    methods: &[methods::BUILTINS, overloads::BUILTINS],
    create: Some(create),
};

/// An empty map with the key and value types that [`Map::state`] recorded.
fn create(types: &Value) -> Result<Box<dyn ObjectData>> {
    let types = types.to_strings().unwrap_or_default();
    let class = |at: usize| Class::from_name(&String::from_utf8_lossy(types.get(at)?));
    let key_class = class(0).filter(|class| class.is_arithmetic()).ok_or_else(damaged)?;
    Ok(Box::new(Map::new(key_class, class(1))))
}

fn damaged() -> Error {
    err!("a saved containers.Map is damaged")
}

impl From<Map> for Value {
    fn from(map: Map) -> Self {
        CLASS.object(map).into()
    }
}

impl<'a> FromArgument<'a> for &'a Map {
    const EXPECTED: &'static str = "a containers.Map";

    fn from_argument(value: &'a Value) -> Result<Option<Self>> {
        Ok(value.as_object().and_then(|object| object.data_as()))
    }
}

impl ObjectData for Map {
    fn duplicate(&self) -> Box<dyn ObjectData> {
        Box::new(self.clone())
    }

    fn state(&self) -> Result<State> {
        let pair = |first: Value, second: Value| Array::row(vec![first, second]).into();
        Ok(State {
            header: pair(self.key_class.name().into(), self.value_type_name().into()),
            contents: pair(Array::row(self.keys()?).into(), Array::row(self.values()).into()),
        })
    }

    fn restore(&self, contents: &Value) -> Result<()> {
        let Some([Value::Cell(keys), Value::Cell(values)]) =
            contents.as_cell().map(Array::as_slice)
        else {
            return Err(damaged());
        };
        keys.iter().zip(values.iter()).try_for_each(|(key, value)| self.insert(key, value.clone()))
    }

    fn display(&self, _: &ObjectClass, _: Summarize) -> Result<Vec<u8>> {
        let lines = [
            "  containers.Map object with properties:\n\n".to_owned(),
            format!("    Count     : {}\n", self.len()),
            format!("    KeyType   : {}\n", self.key_class.name()),
            format!("    ValueType : {}\n\n", self.value_type_name()),
        ];
        Ok(lines.concat().into_bytes())
    }

    fn export(&self, _: &ObjectClass) -> Result<Value> {
        Ok(Value::record(self.key_texts().into_iter().zip(self.values())))
    }

    fn shape(&self) -> Shape {
        Shape::matrix(self.len(), 1)
    }

    fn get(&self, selector: Selector) -> Result<Option<Value>> {
        Ok(Some(match selector {
            Selector::Paren([key]) => self.lookup(key, "specified key")?,
            Selector::Paren(_) => bail!("containers.Map: exactly one key is needed"),
            Selector::Brace(_) => bail!("containers.Map: only '()' indexing is supported"),
            Selector::Field("Count") => Array::scalar(self.len() as u64).into(),
            Selector::Field("KeyType") => self.key_class.name().into(),
            Selector::Field("ValueType") => self.value_type_name().into(),
            Selector::Field(name) => bail!("containers.Map: unknown property '{name}'"),
        }))
    }

    fn accepts(&self, selector: Selector) -> Result<bool> {
        match selector {
            Selector::Paren([_]) => Ok(true),
            Selector::Field(_) => bail!("containers.Map: properties are read-only"),
            _ => bail!("containers.Map: only '()' indexing with exactly one key is supported"),
        }
    }

    fn set(&self, selector: Selector, value: Value) -> Result<()> {
        match selector {
            Selector::Paren([key]) => self.insert(key, value),
            _ => self.accepts(selector).map(drop),
        }
    }

    fn for_each_value(&self, visit: &mut dyn FnMut(&Value)) {
        self.visit_values(visit);
    }

    fn clear(&self) {
        self.remove_all();
    }
}
