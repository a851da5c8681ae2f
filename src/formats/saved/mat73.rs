//! Reads MAT files of version 7.3, which are HDF5 inside.

use std::collections::HashMap;

use hdf5_pure::{AttrValue, DType, Dataset, File, Group, Object};

use super::{
    Contents, Variable, deeper, indices, record_of, shape_of, sparse_of, struct_from_columns,
    struct_of, text_from_units,
};
use crate::error::{Error, Result, bail, err};
use crate::formats::raw::{self, Endian};
use crate::value::{Array, Class, Shape, Value};

/// Deflate makes data at most about this many times smaller.
const MAX_INFLATION: usize = 1100;

type Attributes = HashMap<String, AttrValue>;

fn damaged(error: hdf5_pure::Error) -> Error {
    err!("{error}")
}

pub fn read(bytes: &[u8]) -> Result<Contents> {
    let file = File::from_bytes(bytes.to_vec()).map_err(damaged)?;
    // References can lead to one object again and again, so all that is read is held against the
    // file's size.
    let mut reader =
        Reader { unread_classes: Vec::new(), budget: bytes.len().saturating_mul(MAX_INFLATION) };
    let variables = reader.members(&file.root(), 0)?;
    Ok(Contents { variables, unread_classes: reader.unread_classes })
}

struct Reader {
    unread_classes: Vec<String>,
    budget: usize,
}

fn class_name(attributes: &Attributes) -> &str {
    attributes.get("MATLAB_class").and_then(AttrValue::as_str).unwrap_or("")
}

fn stored_class(stored: &DType) -> Option<Class> {
    Some(match stored {
        DType::F32 => Class::Single,
        DType::F64 => Class::Double,
        DType::I8 => Class::Int8,
        DType::I16 => Class::Int16,
        DType::I32 => Class::Int32,
        DType::I64 => Class::Int64,
        DType::U8 => Class::Uint8,
        DType::U16 => Class::Uint16,
        DType::U32 => Class::Uint32,
        DType::U64 => Class::Uint64,
        _ => return None,
    })
}

impl Reader {
    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.budget = self
            .budget
            .checked_sub(bytes)
            .ok_or_else(|| err!("it claims more data than it can hold"))?;
        Ok(())
    }

    fn members(&mut self, group: &Group, depth: usize) -> Result<Vec<Variable>> {
        let mut members = Vec::new();
        let datasets = group.datasets().map_err(damaged)?.into_iter().map(|name| (name, false));
        let groups = group.groups().map_err(damaged)?.into_iter().map(|name| (name, true));
        for (name, is_group) in datasets.chain(groups).filter(|(name, _)| !name.starts_with('#')) {
            let object = if is_group {
                group.group(&name).map(Object::Group)
            } else {
                group.dataset(&name).map(|set| Object::Dataset(set.into()))
            };
            members.push(Variable {
                value: self.object(&object.map_err(damaged)?, depth)?,
                name,
                is_global: false,
            });
        }
        members.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(members)
    }

    fn object(&mut self, object: &Object, depth: usize) -> Result<Value> {
        self.spend(16 * MAX_INFLATION)?;
        deeper(depth, |depth| match object {
            Object::Group(group) => self.group(group, depth),
            Object::Dataset(dataset) => self.dataset(dataset, depth),
            _ => bail!("it has an unknown kind of object"),
        })
    }

    fn unread(&mut self, class: &str) -> Value {
        self.unread_classes.push(class.escape_debug().to_string());
        Value::empty()
    }

    fn group(&mut self, group: &Group, depth: usize) -> Result<Value> {
        let attributes = group.attrs().map_err(damaged)?;
        let sparse_rows = attributes.get("MATLAB_sparse").and_then(AttrValue::as_u64);
        if sparse_rows.is_none() && !matches!(class_name(&attributes), "struct" | "") {
            return Ok(self.unread(class_name(&attributes)));
        }
        let mut members = self.members(group, depth)?;
        if let Some(rows) = sparse_rows {
            let member = |name: &str| {
                members
                    .iter()
                    .find(|member| member.name == name)
                    .map(|member| member.value.clone())
                    .unwrap_or_default()
            };
            let values = if class_name(&attributes) == "logical" {
                member("data").cast(Class::Logical)?
            } else {
                member("data")
            };
            return sparse_of(
                rows as usize,
                indices(&member("jc"))?,
                indices(&member("ir"))?,
                &values,
            );
        }
        if let Some(order) = attributes.get("MATLAB_fields").and_then(AttrValue::as_strings) {
            members.sort_by_key(|member| order.iter().position(|name| *name == member.name));
        }
        // In a struct array, each field is a list of references with no class of its own.
        let is_list = |name: &str| {
            group
                .dataset(name)
                .and_then(|field| field.attrs())
                .is_ok_and(|field| class_name(&field).is_empty())
        };
        match members
            .first()
            .filter(|first| first.value.as_cell().is_some() && is_list(&first.name))
            .map(|first| first.value.shape())
        {
            Some(shape) => struct_from_columns(members, shape),
            None => record_of(&members),
        }
    }

    fn dataset(&mut self, dataset: &Dataset, depth: usize) -> Result<Value> {
        let attributes = dataset.attrs().map_err(damaged)?;
        let stored = dataset.dtype().map_err(damaged)?;
        let shape = shape_of(
            &dataset
                .shape()
                .map_err(damaged)?
                .iter()
                .rev()
                .map(|&dim| dim as usize)
                .collect::<Vec<_>>(),
        )?;
        self.spend(shape.numel())?;
        if stored == DType::ObjectReference {
            let elements = dataset
                .dereference()
                .map_err(damaged)?
                .iter()
                .map(|object| self.object(object, depth))
                .collect::<Result<Vec<_>>>()?;
            return if elements.len() == shape.numel() {
                Ok(Array::new(shape, elements).into())
            } else {
                bail!("a cell array is damaged")
            };
        }
        let name = class_name(&attributes);
        let numbers = numbers(dataset, &stored, shape)?;
        let is_empty = attributes.get("MATLAB_empty").and_then(AttrValue::as_u64) == Some(1);
        match Class::from_name(name).filter(|class| class.is_arithmetic() || is_empty) {
            _ if name == "canonical empty" => Ok(Value::empty()),
            None if name.is_empty() => Ok(numbers),
            None => Ok(self.unread(name)),
            Some(class) if is_empty => {
                match Some(shape_of(&indices(&numbers)?)?)
                    .filter(|shape| shape.numel() == 0)
                    .unwrap_or(Shape::EMPTY)
                {
                    shape if class == Class::Struct => {
                        let names = attributes
                            .get("MATLAB_fields")
                            .and_then(AttrValue::as_strings)
                            .unwrap_or_default();
                        struct_of(names.to_vec(), shape, |_, _| Value::empty())
                    }
                    shape => Value::zeros(shape, class),
                }
            }
            Some(Class::Char) => text_from_units(&numbers.to_array::<u16>()?, numbers.shape()),
            Some(_) if numbers.is_complex() => Ok(numbers),
            Some(class) => numbers.cast(class),
        }
    }
}

fn numbers(dataset: &Dataset, stored: &DType, shape: Shape) -> Result<Value> {
    let (part, parts) = match stored {
        DType::Compound(members) if members.len() == 2 && members[0].1 == members[1].1 => {
            (&members[0].1, 2)
        }
        _ => (stored, 1),
    };
    let class =
        stored_class(part).ok_or_else(|| err!("it has data of a type that cannot be read"))?;
    let bytes = dataset.read_raw().map_err(damaged)?;
    if bytes.len() != shape.numel().saturating_mul(parts * class.element_bytes()) {
        bail!("the size of an array does not match its data");
    }
    match parts {
        1 => raw::decode(&bytes, class, Endian::Little, shape),
        _ => raw::from_pairs(
            &raw::decode(&bytes, class, Endian::Little, Shape::matrix(2, shape.numel()))?,
            shape,
        ),
    }
}
