//! Creating a map.

use super::table::{Map, elements};
use crate::runtime::prelude::*;

builtins!(
    /// `m = containers.Map ()`, `m = containers.Map (keys, values)`,
    /// `m = containers.Map (keys, values, 'UniformValues', false)`,
    /// `m = containers.Map ('KeyType', key_class, 'ValueType', value_class)`
    ///
    /// A table from strings or numbers to values, kept in the order of its keys. `m(key)` reads
    /// and writes it, and `m.Count` is its size. Copies of `m` refer to the same table.
    ///
    /// >> m = containers.Map ({'a', 'b'}, [1 2]); disp (m('b'))
    /// 2
    #[names("containers.Map")]
    fn new_map(args: &[Value]) -> Result<Value> {
        let is = |arg: &Value, name: &str| {
            arg.as_str().is_some_and(|text| text.eq_ignore_ascii_case(name))
        };
        let map = match args {
            [] => Map::new(Class::Char, None),
            [keys, values] => with_entries(keys, values, None)?,
            [keys, values, name, uniform] if is(name, "UniformValues") => {
                with_entries(keys, values, Some(uniform.is_true()?))?
            }
            [first, key_type, second, value_type] | [second, value_type, first, key_type]
                if is(first, "KeyType") && is(second, "ValueType") =>
            {
                with_types(key_type, value_type)?
            }
            [_, _, _, _] => {
                bail!("containers.Map: missing parameter name 'KeyType' or 'ValueType'")
            }
            _ => bail!("containers.Map: incorrect number of inputs specified"),
        };
        Ok(map.into())
    }
);

fn is_key_class(class: Class) -> bool {
    use Class::{Char, Double, Int32, Int64, Single, Uint32, Uint64};
    matches!(class, Char | Double | Single | Int32 | Uint32 | Int64 | Uint64)
}

fn with_types(key_type: &Value, value_type: &Value) -> Result<Map> {
    let class = |name: &Value| Class::from_name(&name.as_str()?.to_lowercase());
    let key_class = class(key_type)
        .filter(|&class| is_key_class(class))
        .ok_or_else(|| err!("containers.Map: unsupported KeyType"))?;
    match class(value_type).filter(|class| class.is_arithmetic()) {
        None if value_type.as_bytes() != Some(b"any") => {
            bail!("containers.Map: unsupported ValueType")
        }
        value_class => Ok(Map::new(key_class, value_class)),
    }
}

/// The class that all of `values` have, if there is one.
fn shared_class(values: &[Value]) -> Option<Class> {
    values
        .first()
        .map(Value::class)
        .filter(|&class| values.iter().all(|value| value.class() == class))
}

fn with_entries(keys: &Value, values: &Value, uniform: Option<bool>) -> Result<Map> {
    let keys = elements(keys)?;
    let values = if keys.len() == 1 && values.class() != Class::Cell {
        Array::scalar(values.clone())
    } else {
        elements(values)?
    };
    if keys.len() != values.len() {
        bail!("containers.Map: the number of keys and values must match");
    }
    let key_class = match shared_class(&keys) {
        Some(class) if is_key_class(class) => class,
        _ if keys.iter().all(|key| key.is_arithmetic() && !key.is_char()) => Class::Double,
        _ => bail!("containers.Map: when using multiple key types, all types must be numeric"),
    };
    let is_uniform = |class: &Class| {
        *class == Class::Char || (class.is_arithmetic() && values.iter().all(Value::is_scalar))
    };
    let value_class = shared_class(&values).filter(is_uniform).filter(|_| uniform != Some(false));
    if uniform == Some(true)
        && value_class.is_none()
        && shared_class(&values).is_none_or(Class::is_arithmetic)
    {
        bail!(
            "containers.Map: when 'UniformValues' is true, all values must be scalars of the same \
             data type"
        );
    }
    let map = Map::new(key_class, value_class);
    keys.iter().zip(values.into_vec()).try_for_each(|(key, value)| map.insert(key, value))?;
    Ok(map)
}
