//! The methods that every enumeration has.

use super::prelude::*;

builtins!(
    /// `name = char (member)`
    #[names("char")]
    fn member_name(member: &Value) -> Result<Value> {
        let name = member.as_object().and_then(|object| object.data.label());
        name.map(Value::from).ok_or_else(|| member.wrong_type())
    }
);
