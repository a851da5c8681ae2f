//! The core functions that a map overloads.

use super::table::Map;
use crate::runtime::FromArgument;
use crate::runtime::prelude::*;

builtins!(
    /// `n = length (m)`, `n = numel (m)`
    #[names("length", "numel")]
    fn count(m: &Map) -> Result<usize> {
        Ok(m.len())
    }

    /// `tf = isobject (m)`
    fn isobject(_m: &Map) -> Result<bool> {
        Ok(true)
    }

    /// `m = vertcat (m1, m2, ...)`, `m = horzcat (m1, m2, ...)`
    ///
    /// A new map with the key type of the first, and the entries of all. A later entry wins.
    #[names("vertcat", "horzcat")]
    fn merge(parts: &[Value]) -> Result<Map> {
        let mut maps = Vec::new();
        for part in parts.iter().filter(|part| !(part.is_arithmetic() && part.is_empty())) {
            let map = <&Map>::from_argument(part)?;
            maps.push(map.ok_or_else(|| err!("containers.Map: only maps can be joined to a map"))?);
        }
        maps.first().ok_or_else(invalid_call)?.merged_like(maps.iter().copied())
    }
);
