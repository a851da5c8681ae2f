//! MATLAB's own objects in MAT files. Function handles are read, and all others are left out.
//!
//! The readers put a placeholder where they meet an object. It can only be resolved at the end,
//! because the properties of all objects lie in one table, the subsystem, after the variables.

use rustc_hash::FxHashMap;

use super::{Contents, Unread, Variable, portable, with_depth_limit};
use crate::error::Result;
use crate::formats::raw::Endian;
use crate::value::{Array, Class, Struct, Value};

/// The fields of a placeholder. No name in a file can hold a NUL.
const CLASS: &str = "\0class";
const BODY: &str = "\0body";
pub const HANDLE_CLASS: &str = "function_handle";
/// The first number of an array that refers to objects in the subsystem.
const REFERENCE_MARK: f64 = 0xdd00_0000u32 as f64;

pub fn placeholder(class: &str, body: Value) -> Value {
    Value::record([(CLASS, class.into()), (BODY, body)])
}

fn field<'a>(value: &'a Value, name: &str) -> Option<&'a Value> {
    value.as_struct()?.get(name)
}

/// What a placeholder holds, or else the value itself.
pub fn body_of(value: &Value) -> &Value {
    field(value, BODY).unwrap_or(value)
}

/// The number of the one object that an array refers to.
fn object_number(reference: &Value) -> Option<usize> {
    (reference.class() == Class::Uint32).then_some(())?;
    match reference.to_real().ok()?[..] {
        [REFERENCE_MARK, 2.0, 1.0, 1.0, number, _class] => Some(number as usize),
        _ => None,
    }
}

/// The variables with their placeholders resolved. `subsystem` is the cell array of properties.
pub fn resolve(variables: Vec<Variable>, subsystem: &Value, endian: Endian) -> Result<Contents> {
    let mut resolver = Resolver {
        subsystem: subsystem.as_cell().map(Array::as_slice).unwrap_or_default(),
        endian,
        workspaces: FxHashMap::default(),
        open_workspaces: 0,
        path: String::new(),
        omitted: Vec::new(),
    };
    let mut contents = Contents::default();
    for Variable { name, value, is_global } in variables {
        match resolver.value(&value, 0)? {
            Ok(value) => contents.variables.push(Variable { name: name.clone(), value, is_global }),
            Err(class) => resolver.omitted = vec![(String::new(), class)],
        }
        let unread = |(fields, class)| Unread { variable: name.clone(), fields, class };
        contents.unread.extend(resolver.omitted.drain(..).map(unread));
    }
    Ok(contents)
}

/// A value, or the class of the object that prevents it from being read.
type Resolved = std::result::Result<Value, String>;

struct Resolver<'a> {
    subsystem: &'a [Value],
    endian: Endian,
    /// The captured variables of anonymous functions, by object number. `None` if they cannot be
    /// read, or while they are being read.
    workspaces: FxHashMap<usize, Option<Value>>,
    open_workspaces: usize,
    /// The field names that lead to the current value.
    path: String,
    /// The path and the class of each field that was left out.
    omitted: Vec<(String, String)>,
}

impl Resolver<'_> {
    fn value(&mut self, value: &Value, depth: usize) -> Result<Resolved> {
        with_depth_limit(depth, |depth| {
            match (value, field(value, CLASS).and_then(Value::as_str)) {
                (_, Some(class)) if class == HANDLE_CLASS => {
                    Ok(self.handle(body_of(value), depth)?.ok_or_else(|| class.into_owned()))
                }
                (_, Some(class)) => Ok(Err(class.into_owned())),
                (Value::Cell(cell), _) => {
                    let elements = self.all(&mut cell.iter(), depth)?;
                    Ok(elements.map(|elements| Array::new(cell.shape().clone(), elements).into()))
                }
                (Value::Struct(structure), _) => self.structure(structure, depth).map(Ok),
                // Within the subsystem, an object is a bare reference.
                (Value::Uint32(numbers), _)
                    if self.open_workspaces > 0
                        && numbers.first().is_some_and(|&n| f64::from(n) == REFERENCE_MARK) =>
                {
                    Ok(Err("object".to_owned()))
                }
                _ => Ok(Ok(value.clone())),
            }
        })
    }

    fn all(
        &mut self,
        values: &mut dyn Iterator<Item = &Value>,
        depth: usize,
    ) -> Result<std::result::Result<Vec<Value>, String>> {
        values.map(|value| self.value(value, depth)).collect()
    }

    /// A struct without the fields that cannot be read.
    fn structure(&mut self, source: &Struct, depth: usize) -> Result<Value> {
        let mut result = source.clone();
        for (position, name) in source.fields().iter().enumerate().rev() {
            let outer_length = self.path.len();
            self.path.extend([".", name]);
            match self.all(&mut source.records().iter().map(|record| &record[position]), depth)? {
                Ok(values) => {
                    let records = result.records_mut().iter_mut();
                    records.zip(values).for_each(|(record, value)| record[position] = value);
                }
                Err(class) => {
                    result.remove_field(name);
                    self.omitted.push((self.path.clone(), class));
                }
            }
            self.path.truncate(outer_length);
        }
        Ok(result.into())
    }

    fn handle(&mut self, body: &Value, depth: usize) -> Result<Option<Value>> {
        let part = |name: &str| field(field(body, "function_handle")?, name);
        let (Some(text), Some(kind)) =
            (part("function").and_then(Value::as_str), part("type").and_then(Value::as_str))
        else {
            return Ok(None);
        };
        Ok(match (&*kind, text.find('@'), part("workspace").map(body_of).and_then(object_number)) {
            ("simple" | "scopedfunction" | "classsimple", ..) => {
                Some(portable::handle(&text, Struct::default().into()))
            }
            // The text has a prefix, as in `sf%0@(x)x.^2`.
            ("anonymous", Some(start), Some(number)) => {
                self.workspace(number, depth)?.map(|found| portable::handle(&text[start..], found))
            }
            _ => None,
        })
    }

    /// The variables that an anonymous function captured, as a struct.
    fn workspace(&mut self, number: usize, depth: usize) -> Result<Option<Value>> {
        if let Some(known) = self.workspaces.get(&number) {
            return Ok(known.clone());
        }
        let stored = self.first_property(number).and_then(|parts| parts.as_cell()?.get(1).cloned());
        let Some(stored) =
            stored.filter(|stored| stored.as_struct().is_some() && stored.is_scalar())
        else {
            return Ok(None);
        };
        self.workspaces.insert(number, None);
        self.open_workspaces += 1;
        let earlier = self.omitted.len();
        let variables = self.value(&stored, depth)?.ok();
        self.open_workspaces -= 1;
        // Without one of its variables the function would fail, or call another of that name.
        let variables = variables.filter(|_| self.omitted.len() == earlier);
        self.omitted.truncate(earlier);
        self.workspaces.insert(number, variables.clone());
        Ok(variables)
    }

    /// The first property of an object.
    ///
    /// The subsystem's first cell is an index of 32-bit words. Its header gives the offsets of a
    /// table of objects, of six words each, and of two tables of property lists. Each list is a
    /// count and then three words for each property, padded to eight bytes.
    fn first_property(&self, number: usize) -> Option<&Value> {
        const IN_A_CELL: usize = 1;
        let Value::Uint8(index) = self.subsystem.first()? else { return None };
        let word = |position: usize| {
            let bytes = *index.get(position.checked_mul(4)?..)?.first_chunk()?;
            let is_big = self.endian == Endian::Big;
            let number_of = if is_big { u32::from_be_bytes } else { u32::from_le_bytes };
            Some(number_of(bytes) as usize)
        };
        let object = word(4)? / 4 + number.checked_mul(6)?;
        let (table, list) = match word(object + 3)? {
            0 => (word(5)?, word(object + 4)?),
            list => (word(3)?, list),
        };
        let mut position = table / 4;
        for _ in 0..list {
            position += (1 + 3 * word(position)?).next_multiple_of(2);
        }
        (word(position)? > 0 && word(position + 2)? == IN_A_CELL).then_some(())?;
        self.subsystem.get(word(position + 3)? + 2)
    }
}
