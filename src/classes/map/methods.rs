//! The methods that only a map has.

use super::table::{Map, elements};
use crate::runtime::FromArgument;
use crate::runtime::prelude::*;

builtins!(
    /// `c = keys (m)`
    ///
    /// The keys of a map, in order, as a row cell array.
    ///
    /// >> disp (strjoin (keys (containers.Map ({'b', 'a'}, [1 2]))))
    /// a b
    fn keys(m: &Map) -> Result<Value> {
        Ok(Array::row(m.keys()?).into())
    }

    /// `c = values (m)`, `c = values (m, keys)`
    ///
    /// The values of a map in the order of its keys, or those for a cell array of keys.
    ///
    /// >> disp (cell2mat (values (containers.Map ({'b', 'a'}, [1 2]))))
    ///    2   1
    fn values(m: &Map, keys: Option<&Value>) -> Result<Value> {
        let Some(keys) = keys else { return Ok(Array::row(m.values()).into()) };
        let keys = keys
            .as_cell()
            .ok_or_else(|| err!("containers.Map: input argument 'keySet' must be a cell"))?;
        keys.try_map(|key| m.lookup(key, "key")).map(Value::from)
    }

    /// `tf = isKey (m, key)`, `tf = isKey (m, keys)`
    ///
    /// Whether a map has a key, or each of a cell array of them.
    ///
    /// >> disp (isKey (containers.Map ('a', 1), 'a'))
    /// 1
    #[names("isKey")]
    #[traits(Pure(Returns::Logical, Given::Anything))]
    fn is_key(m: &Map, keys: &Value) -> Result<Value> {
        if keys.is_char() || matches!(keys, Value::Num(_)) {
            return Ok(m.contains(keys).into());
        }
        elements(keys)?.map(|key| m.contains(key)).map(Value::from)
    }

    /// `m = remove (m, key)`, `m = remove (m, keys)`
    ///
    /// Takes a key, or each of a cell array of them, out of a map.
    ///
    /// >> m = containers.Map ('a', 1); remove (m, 'a'); disp (m.Count)
    /// 0
    fn remove(map: &Value, keys: &Value) -> Result<Value> {
        let m = <&Map>::from_argument(map)?.ok_or_else(|| <&Map>::mismatch("remove", 1, map))?;
        for key in elements(keys)?.iter() {
            m.remove(key)?;
        }
        Ok(map.clone())
    }
);
