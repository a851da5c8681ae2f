//! Reads MAT files of versions 5 to 7.

use std::io::{BufReader, Read};

use rustc_hash::FxHashMap;

use super::matlab_objects::{self, HANDLE_CLASS, body_of, placeholder};
use super::{
    Contents, Variable, indices, read_many, shape_of, sparse_of, struct_of, text_from_units,
    with_depth_limit,
};
use crate::error::{Result, bail, err};
use crate::formats::raw::{self, Endian, Input};
use crate::value::{Array, Class, Shape, Value};

pub const HEADER_BYTES: usize = 128;
pub const MATRIX: u32 = 14;
pub const COMPRESSED: u32 = 15;
pub const UTF8: u32 = 16;
pub const UTF16: u32 = 17;
pub const UTF32: u32 = 18;

/// The types of data element that hold numbers.
#[rustfmt::skip]
pub const DATA_TYPES: [(u32, Class); 13] = [
    (1, Class::Int8), (2, Class::Uint8), (3, Class::Int16), (4, Class::Uint16),
    (5, Class::Int32), (6, Class::Uint32), (7, Class::Single), (9, Class::Double),
    (12, Class::Int64), (13, Class::Uint64), (UTF8, Class::Uint8), (UTF16, Class::Uint16),
    (UTF32, Class::Uint32),
];

/// The codes of arrays' classes.
pub const CELL: u32 = 1;
pub const STRUCT: u32 = 2;
const OBJECT: u32 = 3;
pub const CHAR: u32 = 4;
pub const SPARSE: u32 = 5;
pub const FIRST_NUMERIC: u32 = 6;
const FUNCTION: u32 = 16;
const OPAQUE: u32 = 17;
#[rustfmt::skip]
pub const NUMERIC: [Class; 10] = [
    Class::Double, Class::Single, Class::Int8, Class::Uint8, Class::Int16, Class::Uint16,
    Class::Int32, Class::Uint32, Class::Int64, Class::Uint64,
];

pub const LOGICAL_FLAG: u32 = 0x200;
pub const GLOBAL_FLAG: u32 = 0x400;
pub const COMPLEX_FLAG: u32 = 0x800;

/// The most bytes in the names or the dimensions of one array.
const MAX_LABEL_BYTES: usize = 1 << 26;

fn endian(bytes: &[u8]) -> Endian {
    if bytes.get(126) == Some(&b'M') { Endian::Big } else { Endian::Little }
}

/// 1 for versions 5 to 7, and 2 for version 7.3.
pub fn version(bytes: &[u8]) -> Option<u8> {
    match *bytes.get(124..HEADER_BYTES)? {
        [0, version, b'I', b'M'] | [version, 0, b'M', b'I'] => Some(version),
        _ => None,
    }
}

/// A variable's name and raw bytes in a file.
pub struct Stored<'a> {
    pub name: String,
    pub bytes: &'a [u8],
}

pub fn read(bytes: &[u8]) -> Result<Contents> {
    let endian = endian(bytes);
    let mut variables = Vec::new();
    let mut has_objects = false;
    let mut subsystem = Value::empty();
    let mut rest = &bytes[HEADER_BYTES..];
    while rest.iter().any(|&byte| byte != 0) {
        let mut reader = Reader::at(rest, endian)?;
        let variable = reader.whole_variable()?;
        has_objects |= reader.has_objects;
        rest = reader.after();
        // MATLAB keeps the properties of its objects in an array without a name.
        if variable.name.is_empty() {
            subsystem = variable.value;
        } else {
            variables.push(variable);
        }
    }
    if !has_objects {
        return Ok(variables.into());
    }
    matlab_objects::resolve(variables, &properties(&subsystem, endian).unwrap_or_default(), endian)
}

/// The cell array of properties in the subsystem, whose bytes are a MAT file with a short header.
fn properties(subsystem: &Value, endian: Endian) -> Option<Value> {
    let Value::Uint8(bytes) = subsystem else { return None };
    let tables = Reader::at(bytes.get(8..)?, endian).ok()?.whole_variable().ok()?.value;
    Some(body_of(tables.as_struct()?.get("MCOS")?).clone())
}

/// The variables of a file, without decompressing more than their names.
pub fn list(bytes: &[u8]) -> Result<Vec<Stored<'_>>> {
    let mut variables = Vec::new();
    let mut rest = &bytes[HEADER_BYTES..];
    while rest.iter().any(|&byte| byte != 0) {
        let mut reader = Reader::at(rest, endian(bytes))?;
        let name = match reader.is_compressed {
            true if reader.length > rest.len() => bail!("it ends too early"),
            true => reader.head()?.map(|head| head.name).unwrap_or_default(),
            false => reader.array(0)?.name,
        };
        let length = rest.len() - reader.after().len();
        variables.push(Stored { name, bytes: rest.split_off(..length).unwrap_or_default() });
    }
    Ok(variables)
}

/// Reads one variable.
struct Reader<'a> {
    /// The file from this variable on.
    start: &'a [u8],
    /// The variable's length in bytes, according to its tag.
    length: usize,
    is_compressed: bool,
    input: Input<Box<dyn Read + 'a>>,
    position: usize,
    has_objects: bool,
}

/// What comes before the data of an array.
struct Head {
    flags: u32,
    shape: Shape,
    name: String,
    end: usize,
}

impl<'a> Reader<'a> {
    fn at(start: &'a [u8], endian: Endian) -> Result<Self> {
        let mut tag = Input::new(start, endian);
        let is_compressed = tag.u32()? == COMPRESSED;
        let length = 8 + tag.u32()? as usize;
        let body = &start[8..length.min(start.len())];
        let source: Box<dyn Read> = match is_compressed {
            true => Box::new(BufReader::new(flate2::bufread::ZlibDecoder::new(body))),
            false => Box::new(start),
        };
        let input = Input::new(source, endian);
        Ok(Self { start, length, is_compressed, input, position: 0, has_objects: false })
    }

    fn whole_variable(&mut self) -> Result<Variable> {
        const MAX_PADDING: u64 = 63;
        let variable = self.array(0)?;
        if self.is_compressed {
            // Reading to the end of the stream verifies its checksum.
            let mut tail = self.input.source().take(MAX_PADDING + 1);
            let padding = std::io::copy(&mut tail, &mut std::io::sink());
            if padding.map_err(|error| err!("{error}"))? > MAX_PADDING {
                bail!("a compressed variable goes on beyond its end");
            }
        }
        Ok(variable)
    }

    /// The file after this variable.
    fn after(&self) -> &'a [u8] {
        let rest = |offset: usize| self.start.get(offset..).unwrap_or_default();
        // Octave overstates the length of some small arrays, so the next may start where this one
        // really ended.
        let next = Input::new(rest(self.position), self.input.endian).u32();
        let ends_early = !self.is_compressed && matches!(next, Ok(MATRIX | COMPRESSED));
        rest(if ends_early { self.position } else { self.length })
    }

    fn word(&mut self) -> Result<u32> {
        self.position += 4;
        self.input.u32()
    }

    fn bytes(&mut self, count: usize) -> Result<Vec<u8>> {
        self.position += count;
        self.input.bytes(count)
    }

    /// The type and the numbers of a data element, which may hold at most `most` of them.
    fn element(&mut self, most: usize) -> Result<(u32, Value)> {
        self.element_as(None, most)
    }

    /// Like [`element`](Self::element), but `stored` overrides the class that the element's type
    /// names.
    fn element_as(&mut self, stored: Option<Class>, most: usize) -> Result<(u32, Value)> {
        let tag = self.word()?;
        let (kind, length, unit) = if tag >> 16 == 0 {
            (tag, self.word()? as usize, 8)
        } else {
            (tag & 0xffff, tag as usize >> 16, 4)
        };
        let class = DATA_TYPES
            .iter()
            .find(|entry| entry.0 == kind)
            .ok_or_else(|| err!("it has data of the unknown type {kind}"))?
            .1;
        let class = stored.unwrap_or(class);
        let count = length / class.element_bytes();
        if count > most || length % class.element_bytes() != 0 {
            bail!("the size of an array does not match its data");
        }
        let numbers =
            raw::decode(&self.bytes(length)?, class, self.input.endian, Shape::matrix(count, 1))?;
        self.bytes(length.next_multiple_of(unit) - length)?;
        Ok((kind, numbers))
    }

    fn label(&mut self) -> Result<Vec<u8>> {
        Ok(self.element(MAX_LABEL_BYTES)?.1.to_integers()?.iter().map(|&code| code as u8).collect())
    }

    fn part(&mut self, shape: &Shape) -> Result<Value> {
        match self.element(shape.numel())?.1 {
            numbers if numbers.numel() == shape.numel() => {
                crate::ops::reshape(&numbers, shape.clone())
            }
            _ => bail!("the size of an array does not match its data"),
        }
    }

    /// `None` for the short form of `[]`.
    fn head(&mut self) -> Result<Option<Head>> {
        let kind = self.word()?;
        let length = self.word()? as usize;
        if kind != MATRIX {
            bail!("it has data of type {kind} where an array should be");
        } else if length == 0 {
            return Ok(None);
        }
        let end = self.position + length;
        let flags = self.element(2)?.1.to_f64()? as u32;
        let shape = if flags & 0xff == OPAQUE {
            Shape::EMPTY
        } else {
            shape_of(&indices(&self.element(MAX_LABEL_BYTES)?.1)?)?
        };
        let name = String::from_utf8_lossy(&self.label()?).into_owned();
        Ok(Some(Head { flags, shape, name, end }))
    }

    fn array(&mut self, depth: usize) -> Result<Variable> {
        let Some(Head { flags, shape, name, end }) = self.head()? else {
            return Ok(Variable { name: String::new(), value: Value::empty(), is_global: false });
        };
        let value = with_depth_limit(depth, |depth| match flags & 0xff {
            code @ (FUNCTION | OPAQUE) => self.object(code, end, depth),
            _ => self.value(flags, shape, end, depth),
        })?;
        Ok(Variable { name, value, is_global: flags & GLOBAL_FLAG != 0 })
    }

    /// Reads a function handle or an object, which ends at `end`, as a placeholder.
    fn object(&mut self, code: u32, end: usize, depth: usize) -> Result<Value> {
        self.has_objects = true;
        let class = match code {
            // The name of the type system, such as MCOS or Java, comes before that of the class.
            OPAQUE => self.label().and_then(|_| self.label())?.escape_ascii().to_string(),
            _ => HANDLE_CLASS.to_owned(),
        };
        // The layout of objects is undocumented, so an unreadable one does not mean that the file
        // is damaged.
        let body = match (self.position < end).then(|| self.array(depth)) {
            Some(Err(error)) if !error.is_catchable() || self.position > end => return Err(error),
            Some(Ok(body)) => body.value,
            _ => Value::empty(),
        };
        while self.position < end {
            self.bytes((end - self.position).min(1 << 20))?;
        }
        Ok(placeholder(&class, body))
    }

    fn value(&mut self, flags: u32, shape: Shape, end: usize, depth: usize) -> Result<Value> {
        let is_logical = flags & LOGICAL_FLAG != 0;
        let is_complex = flags & COMPLEX_FLAG != 0;
        match flags & 0xff {
            CELL => Ok(Array::new(
                shape.clone(),
                read_many(shape.numel(), || Ok(self.array(depth)?.value))?,
            )
            .into()),
            STRUCT => self.structure(shape, depth),
            OBJECT => self.label().and_then(|_| self.structure(shape, depth)),
            CHAR => self.text(shape),
            SPARSE => self
                .element(u32::MAX as usize)
                .and_then(|(_, rows)| self.sparse(flags, &shape, &rows)),
            // Octave labels a sparse logical matrix as a full one, but its columns follow the first
            // element.
            code if is_logical
                && !is_complex
                && code.wrapping_sub(FIRST_NUMERIC) < NUMERIC.len() as u32 =>
            {
                match self.element(shape.numel().max(1))?.1 {
                    rows if rows.class() == Class::Int32 && self.position < end => {
                        self.sparse(flags, &shape, &rows)
                    }
                    flags if flags.numel() == shape.numel() => {
                        crate::ops::reshape(&flags, shape)?.cast(Class::Logical)
                    }
                    _ => bail!("the size of an array does not match its data"),
                }
            }
            code => {
                let class = NUMERIC
                    .get(code.wrapping_sub(FIRST_NUMERIC) as usize)
                    .ok_or_else(|| err!("it has an array of the unknown class {code}"))?;
                match self.part(&shape)? {
                    real if is_complex => raw::join_parts(&real, &self.part(&shape)?, *class),
                    real => real.cast(*class),
                }
            }
        }
    }

    /// Reads the rest of a sparse matrix, after the row indices `rows`.
    fn sparse(&mut self, flags: u32, shape: &Shape, rows: &Value) -> Result<Value> {
        let rows = indices(rows)?;
        let starts = indices(&self.element(shape[1] + 1)?.1)?;
        // MATLAB labels the bytes of a logical matrix as doubles. Only true is stored in any case.
        let stored = (flags & LOGICAL_FLAG != 0).then_some(Class::Uint8);
        let values = match self.element_as(stored, u32::MAX as usize)?.1 {
            _ if starts.len() != shape[1] + 1 => bail!("a sparse matrix is damaged"),
            _ if flags & LOGICAL_FLAG != 0 => {
                Array::filled(Shape::matrix(rows.len(), 1), true)?.into()
            }
            real if flags & COMPLEX_FLAG != 0 => {
                raw::join_parts(&real, &self.part(&real.shape())?, Class::Double)?
            }
            real => real,
        };
        sparse_of(shape[0], starts, rows, &values)
    }

    fn text(&mut self, shape: Shape) -> Result<Value> {
        let (kind, codes) = self.element(shape.numel().saturating_mul(4))?;
        let units: Vec<u16> = match &codes {
            Value::Uint8(bytes) if bytes.len() == shape.numel() => {
                return Ok(Value::chars(Array::new(shape, bytes.to_vec())));
            }
            Value::Uint8(bytes) if kind == UTF8 && shape.is_row() && !bytes.is_ascii() => {
                return Ok(Value::text(bytes.to_vec()));
            }
            Value::Uint32(codes) if shape.is_row() && codes.len() == shape.numel() => {
                let character =
                    |&code: &u32| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
                return Ok(Value::text(String::from_iter(codes.iter().map(character))));
            }
            Value::Uint8(bytes) if kind == UTF8 => {
                String::from_utf8_lossy(bytes).encode_utf16().collect()
            }
            _ => codes.to_array::<u16>()?.to_vec(),
        };
        match units.len() {
            count if count == shape.numel() => text_from_units(&units, shape),
            // Some writers store no data for a single blank.
            0 if shape.numel() == 1 => Ok(Value::text(" ")),
            _ => bail!("the size of a string does not match its data"),
        }
    }

    fn structure(&mut self, shape: Shape, depth: usize) -> Result<Value> {
        let width = (self.element(1)?.1.to_f64()? as usize).max(1);
        let name_of = |padded: &[u8]| {
            String::from_utf8_lossy(padded.split(|&byte| byte == 0).next().unwrap_or_default())
                .into_owned()
        };
        let mut names: Vec<String> = self.label()?.chunks(width).map(name_of).collect();
        // Old versions of MATLAB could repeat a name. SciPy tells such fields apart in this way.
        let mut repeats = FxHashMap::<String, usize>::default();
        for name in &mut names {
            let count = *repeats.entry(name.clone()).and_modify(|count| *count += 1).or_default();
            if count > 0 {
                *name = format!("_{count}_{name}");
            }
        }
        let count = names.len();
        let values =
            read_many(shape.numel().saturating_mul(count), || Ok(self.array(depth)?.value))?;
        struct_of(names, shape, |element, field| values[element * count + field].clone())
    }
}
