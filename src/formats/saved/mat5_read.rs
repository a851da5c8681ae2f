//! Reads MAT files of versions 5 to 7.

use std::io::{BufReader, Read};

use super::{
    Contents, Variable, deeper, indices, read_many, shape_of, sparse_of, struct_of, text_from_units,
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
    (1, Class::Int8), (2, Class::Uint8), (3, Class::Int16), (4, Class::Uint16), (5, Class::Int32), (6, Class::Uint32),
    (7, Class::Single), (9, Class::Double), (12, Class::Int64), (13, Class::Uint64), (UTF8, Class::Uint8),
    (UTF16, Class::Uint16), (UTF32, Class::Uint32),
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
    Class::Double, Class::Single, Class::Int8, Class::Uint8, Class::Int16, Class::Uint16, Class::Int32, Class::Uint32,
    Class::Int64, Class::Uint64,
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

pub fn read(bytes: &[u8]) -> Result<Contents> {
    let mut file = Input::new(&bytes[HEADER_BYTES..], endian(bytes));
    let mut contents = Contents::default();
    while file.source().iter().any(|&byte| byte != 0) {
        let start = *file.source();
        let kind = file.u32()?;
        let length = file.u32()? as usize;
        let body = &start[8..][..length.min(start.len() - 8)];
        let source: Box<dyn Read> = match kind {
            COMPRESSED => Box::new(BufReader::new(flate2::bufread::ZlibDecoder::new(body))),
            _ => Box::new(start),
        };
        let mut reader = Reader {
            input: Input::new(source, file.endian),
            position: 0,
            unread_classes: &mut contents.unread_classes,
        };
        let variable = reader.array(0)?;
        // The checksum comes at the end of the stream, after at most some padding.
        if kind == COMPRESSED
            && reader
                .input
                .source()
                .take(64)
                .read_to_end(&mut Vec::new())
                .map_err(|error| err!("{error}"))?
                == 64
        {
            bail!("a compressed variable goes on beyond its end");
        }
        // Octave overstates the length of some small arrays, so the next may start where this one
        // really ended.
        let rest = |offset: usize| start.get(offset..).unwrap_or_default();
        let is_array =
            |bytes: &[u8]| Input::new(bytes, file.endian).u32().is_ok_and(|next| next == MATRIX);
        let end = if kind == MATRIX && is_array(rest(reader.position)) {
            reader.position
        } else {
            8 + length
        };
        *file.source() = rest(end);
        // MATLAB keeps the innards of its objects in an array without a name.
        contents.variables.extend(Some(variable).filter(|variable| !variable.name.is_empty()));
    }
    Ok(contents)
}

struct Reader<'a> {
    input: Input<Box<dyn Read + 'a>>,
    position: usize,
    unread_classes: &'a mut Vec<String>,
}

impl Reader<'_> {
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

    fn array(&mut self, depth: usize) -> Result<Variable> {
        let kind = self.word()?;
        let length = self.word()? as usize;
        if kind != MATRIX {
            bail!("it has data of type {kind} where an array should be");
        } else if length == 0 {
            return Ok(Variable { name: String::new(), value: Value::empty(), is_global: false });
        }
        let end = self.position + length;
        let flags = self.element(2)?.1.to_f64()? as u32;
        let shape = if flags & 0xff == OPAQUE {
            Shape::EMPTY
        } else {
            shape_of(&indices(&self.element(MAX_LABEL_BYTES)?.1)?)?
        };
        let name = String::from_utf8_lossy(&self.label()?).into_owned();
        let value = match flags & 0xff {
            code @ (FUNCTION | OPAQUE) => self.pass_over(code, end)?,
            _ => deeper(depth, |depth| self.value(flags, shape, end, depth))?,
        };
        Ok(Variable { name, value, is_global: flags & GLOBAL_FLAG != 0 })
    }

    /// Notes the class of a MATLAB object, whose layout is not published, and goes on to `end`.
    fn pass_over(&mut self, code: u32, end: usize) -> Result<Value> {
        let class = if code == OPAQUE {
            self.label().and_then(|_| self.label())?
        } else {
            b"function_handle".to_vec()
        };
        self.unread_classes.push(class.escape_ascii().to_string());
        while self.position < end {
            self.bytes((end - self.position).min(1 << 20))?;
        }
        Ok(Value::empty())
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

    /// What follows the `rows` of the entries.
    fn sparse(&mut self, flags: u32, shape: &Shape, rows: &Value) -> Result<Value> {
        let rows = indices(rows)?;
        let starts = indices(&self.element(shape[1] + 1)?.1)?;
        let values = match self.element(u32::MAX as usize)?.1 {
            _ if starts.len() != shape[1] + 1 => bail!("a sparse matrix is damaged"),
            // MATLAB labels these bytes as doubles. Only true is stored in any case.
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
            // Some writers give an empty string the size of one blank.
            0 if shape.numel() == 1 => Ok(Value::text("")),
            _ => bail!("the size of a string does not match its data"),
        }
    }

    fn structure(&mut self, shape: Shape, depth: usize) -> Result<Value> {
        let width = (self.element(1)?.1.to_f64()? as usize).max(1);
        let name_of = |padded: &[u8]| {
            String::from_utf8_lossy(padded.split(|&byte| byte == 0).next().unwrap_or_default())
                .into_owned()
        };
        let names: Vec<String> = self.label()?.chunks(width).map(name_of).collect();
        let count = names.len();
        let values =
            read_many(shape.numel().saturating_mul(count), || Ok(self.array(depth)?.value))?;
        struct_of(names, shape, |element, field| values[element * count + field].clone())
    }
}
