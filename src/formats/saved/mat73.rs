//! Reads MAT files of version 7.3, which are HDF5 inside.

use std::collections::HashMap;

use hdf5_pure::{AttrValue, DType, Dataset, Datatype, DatatypeByteOrder, File, Group, Object};
use rustc_hash::FxHashMap;

use super::matlab_objects::{self, HANDLE_CLASS, placeholder};
use super::{
    Contents, Variable, indices, record_of, shape_of, sparse_of, struct_from_columns, struct_of,
    text_from_units, with_depth_limit,
};
use crate::error::{Error, Result, bail, err};
use crate::formats::raw::{self, Endian};
use crate::value::{Array, Class, Shape, Value};

/// The approximate maximum compression ratio of deflate.
const MAX_INFLATION: usize = 1100;

type Attributes = HashMap<String, AttrValue>;

fn damaged(error: hdf5_pure::Error) -> Error {
    err!("{error}")
}

pub fn read(bytes: &[u8]) -> Result<Contents> {
    match read_file(bytes.to_vec()) {
        Err(error) if error.message.contains("data layout version") => {
            read_file(with_current_layouts(bytes))
        }
        contents => contents,
    }
}

fn read_file(bytes: Vec<u8>) -> Result<Contents> {
    // References can lead to one object repeatedly, so the total read is limited in proportion to
    // the file's size.
    let budget = bytes.len().saturating_mul(MAX_INFLATION);
    let file = File::from_bytes(bytes).map_err(damaged)?;
    let mut reader = Reader { budget, has_objects: false, empties: FxHashMap::default() };
    let variables = reader.members(&file.root(), 0)?;
    if !reader.has_objects {
        return Ok(variables.into());
    }
    let subsystem = file.root().group("#subsystem#").and_then(|group| group.dataset("MCOS"));
    let properties = subsystem.ok().and_then(|table| reader.dataset(&table, 0).ok());
    matlab_objects::resolve(variables, &properties.unwrap_or_default(), Endian::Little)
}

/// Rewrites the data layout messages of an HDF5 1.6 file, as MATLAB wrote until 2008, from version
/// 1 or 2 to version 3. The HDF5 crate reads only version 3 and later, and the new messages are
/// never longer.
fn with_current_layouts(bytes: &[u8]) -> Vec<u8> {
    const LAYOUT_MESSAGE: u8 = 8;
    let mut bytes = bytes.to_vec();
    // The messages of that time start at multiples of 8, and have no checksum.
    for at in (0..bytes.len()).step_by(8) {
        if let [LAYOUT_MESSAGE, 0, low, high, _flags, 0, 0, 0, rest @ ..] = &mut bytes[at..]
            && let Some(message) = rest.get_mut(..usize::from(u16::from_le_bytes([*low, *high])))
            && let Some(current) = current_layout(message)
        {
            message.fill(0);
            message[..current.len()].copy_from_slice(&current);
        }
    }
    bytes
}

fn current_layout(message: &[u8]) -> Option<Vec<u8>> {
    const COMPACT: u8 = 0;
    const CONTIGUOUS: u8 = 1;
    const CHUNKED: u8 = 2;
    let &[1 | 2, rank @ 1..=33, class @ ..=CHUNKED, 0, 0, 0, 0, 0, ref rest @ ..] = message else {
        return None;
    };
    let (address, rest) = rest.split_at_checked(if class == COMPACT { 0 } else { 8 })?;
    // The last dimension is the size of an element.
    let (dims, rest) = rest.split_at_checked(4 * usize::from(rank))?;
    let mut lengths = dims.as_chunks().0.iter().map(|&dim| u64::from(u32::from_le_bytes(dim)));
    match class {
        COMPACT => Some([&[3, class], rest.get(..2)?, rest.get(4..)?].concat()),
        _ if rest.len() >= 8 => None,
        CONTIGUOUS => {
            let size = lengths.try_fold(1, u64::checked_mul)?;
            Some([&[3, class], address, &size.to_le_bytes()].concat())
        }
        _ => Some([&[3, class, rank], address, dims].concat()),
    }
}

struct Reader {
    budget: usize,
    has_objects: bool,
    /// The empty values read so far, by address. All the empty cells of a file share one.
    empties: FxHashMap<Vec<u8>, Value>,
}

fn has_flag(attributes: &Attributes, name: &str) -> bool {
    attributes.get(name).and_then(AttrValue::as_u64) == Some(1)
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
            let object = object.map_err(damaged)?;
            let attributes = match &object {
                Object::Group(group) if depth == 0 => group.attrs().map_err(damaged)?,
                Object::Dataset(dataset) if depth == 0 => dataset.attrs().map_err(damaged)?,
                _ => Attributes::new(),
            };
            let is_global = has_flag(&attributes, "MATLAB_global");
            members.push(Variable { value: self.object(&object, depth)?, name, is_global });
        }
        members.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(members)
    }

    fn object(&mut self, object: &Object, depth: usize) -> Result<Value> {
        self.spend(16 * MAX_INFLATION)?;
        with_depth_limit(depth, |depth| match object {
            Object::Group(group) => self.group(group, depth),
            Object::Dataset(dataset) => self.dataset(dataset, depth),
            _ => bail!("it has an unknown kind of object"),
        })
    }

    fn placeholder(&mut self, class: &str, body: Value) -> Value {
        self.has_objects = true;
        placeholder(&class.escape_debug().to_string(), body)
    }

    /// The objects that a dataset of references leads to.
    fn elements(&mut self, references: &Dataset, depth: usize) -> Result<Vec<Value>> {
        let objects = references.dereference().map_err(damaged)?;
        let addresses = references.read_raw().map_err(damaged)?;
        let width = (addresses.len() / objects.len().max(1)).max(1);
        let element = |(object, address): (&Object, &[u8])| {
            if let Some(empty) = self.empties.get(address) {
                return Ok(empty.clone());
            }
            let value = self.object(object, depth)?;
            if value.is_empty() {
                self.empties.insert(address.to_vec(), value.clone());
            }
            Ok(value)
        };
        objects.iter().zip(addresses.chunks(width)).map(element).collect()
    }

    fn group(&mut self, group: &Group, depth: usize) -> Result<Value> {
        let attributes = group.attrs().map_err(damaged)?;
        let sparse_rows = attributes.get("MATLAB_sparse").and_then(AttrValue::as_u64);
        if sparse_rows.is_none() && !matches!(class_name(&attributes), "struct" | "") {
            let class = class_name(&attributes);
            let members =
                if class == HANDLE_CLASS { self.members(group, depth)? } else { Vec::new() };
            return Ok(self.placeholder(class, record_of(&members)?));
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
            let elements = self.elements(dataset, depth)?;
            return if elements.len() == shape.numel() {
                Ok(Array::new(shape, elements).into())
            } else {
                bail!("a cell array is damaged")
            };
        }
        let name = class_name(&attributes);
        let numbers = numbers(dataset, &stored, shape)?;
        let is_empty = has_flag(&attributes, "MATLAB_empty");
        match Class::from_name(name).filter(|class| class.is_arithmetic() || is_empty) {
            _ if name == "canonical empty" => Ok(Value::empty()),
            None if name.is_empty() => Ok(numbers),
            None => Ok(self.placeholder(name, numbers)),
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
    let endian = byte_order(&dataset.datatype().map_err(damaged)?);
    match parts {
        1 => raw::decode(&bytes, class, endian, shape),
        _ => raw::from_pairs(
            &raw::decode(&bytes, class, endian, Shape::matrix(2, shape.numel()))?,
            shape,
        ),
    }
}

fn byte_order(datatype: &Datatype) -> Endian {
    let order = match datatype {
        Datatype::FixedPoint(number) => number.byte_order(),
        Datatype::FloatingPoint(number) => number.byte_order(),
        Datatype::Compound { members, .. } => {
            return members.first().map_or(Endian::Little, |part| byte_order(&part.datatype));
        }
        _ => return Endian::Little,
    };
    if order == DatatypeByteOrder::BigEndian { Endian::Big } else { Endian::Little }
}
