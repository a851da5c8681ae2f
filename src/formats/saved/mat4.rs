//! MAT files of version 4, which hold only matrices of numbers or text.

use super::{Variable, shape_of, sparse_from_places};
use crate::error::{Result, bail, err};
use crate::formats::raw::{self, Endian, Input};
use crate::value::{Array, Class, Value};

/// The classes in which numbers are stored, by the tens digit of a matrix's type.
const STORAGE: [Class; 6] =
    [Class::Double, Class::Single, Class::Int32, Class::Int16, Class::Uint16, Class::Uint8];
/// The units digit of a matrix's type.
const TEXT: usize = 1;
const SPARSE: usize = 2;

struct Header {
    endian: Endian,
    stored: Class,
    kind: usize,
    size: [usize; 2],
    is_complex: bool,
    name_length: usize,
}

fn header(bytes: &[u8]) -> Option<Header> {
    [(Endian::Little, 0), (Endian::Big, 1000)].into_iter().find_map(|(endian, machine)| {
        let mut input = Input::new(bytes, endian);
        let [code, rows, cols, imaginary, name_length] = [(); 5].map(|()| input.count().ok());
        let code = code?.checked_sub(machine)?;
        let name_length = name_length?;
        let is_valid = code % 10 <= SPARSE && imaginary? <= 1 && (1..8192).contains(&name_length);
        let stored = *STORAGE.get(code / 10)?;
        let size = [rows?, cols?];
        is_valid.then_some(Header {
            endian,
            stored,
            kind: code % 10,
            size,
            is_complex: imaginary? == 1,
            name_length,
        })
    })
}

pub fn is_mat4(bytes: &[u8]) -> bool {
    header(bytes).is_some()
}

pub fn read(mut bytes: &[u8]) -> Result<Vec<Variable>> {
    let mut variables = Vec::new();
    while !bytes.is_empty() {
        let header = header(bytes).ok_or_else(|| err!("the header of a matrix is damaged"))?;
        let mut input = Input::new(&bytes[20..], header.endian);
        let name = String::from_utf8_lossy(&input.bytes(header.name_length)?)
            .trim_end_matches('\0')
            .to_owned();
        let shape = shape_of(&header.size)?;
        let real = input.array(header.stored, shape.clone())?;
        let value = match header.kind {
            _ if header.is_complex => {
                raw::join_parts(&real, &input.array(header.stored, shape)?, Class::Double)?
            }
            TEXT => real.cast(Class::Char)?,
            SPARSE => from_triplets(&*real.to_real()?)?,
            _ => real.cast(Class::Double)?,
        };
        bytes = *input.source();
        variables.push(Variable { name, value, is_global: false });
    }
    Ok(variables)
}

/// Each row is a row index, a column index and the parts of a value. The last row has the size
/// instead.
fn from_triplets(table: &Array<f64>) -> Result<Value> {
    let Some(count) = table.rows().checked_sub(1).filter(|_| (3..=4).contains(&table.cols()))
    else {
        bail!("a sparse matrix is damaged")
    };
    let part = |col: usize| Value::from(Array::column(table.col(col)[..count].to_vec()));
    let values = if table.cols() == 4 {
        raw::join_parts(&part(2), &part(3), Class::Double)?
    } else {
        part(2)
    };
    sparse_from_places(
        [0, 1].map(|col| *table.at(count, col) as usize),
        &table.col(0)[..count],
        &table.col(1)[..count],
        &values,
    )
}

fn to_triplets(sparse: &crate::value::Sparse) -> Result<Value> {
    let entries = sparse.entries()?;
    let places: Vec<_> = entries.pattern.positions().collect();
    let values = entries.values.to_complex()?;
    let entry = |row: usize, col: usize| match places.get(row) {
        Some(place) => {
            [place.0 as f64 + 1.0, place.1 as f64 + 1.0, values[row].re, values[row].im][col]
        }
        None => [sparse.rows as f64, sparse.cols as f64, 0.0, 0.0][col],
    };
    Ok(Array::from_fn(places.len() + 1, 3 + usize::from(sparse.is_complex()), entry)?.into())
}

pub fn write(out: &mut Vec<u8>, Variable { name, value, .. }: &Variable) -> Result<()> {
    let is_exact = !value.class().is_wide_integer()
        || value.to_integers()?.iter().all(|&n| n as f64 as i128 == n);
    if !value.is_arithmetic() || !value.shape().is_matrix() || !is_exact {
        bail!("version 4 holds only matrices of doubles or text, and '{name}' is not one; use -v7");
    }
    let (kind, value) = match value {
        Value::Sparse(sparse) => (SPARSE, to_triplets(sparse)?),
        _ => (if value.is_char() { TEXT } else { 0 }, value.clone()),
    };
    for number in
        [kind, value.rows(), value.cols(), usize::from(value.is_complex()), name.len() + 1]
    {
        out.extend(
            i32::try_from(number)
                .map_err(|_| err!("'{name}' is too large for this format"))?
                .to_le_bytes(),
        );
    }
    out.extend(name.bytes().chain([0]));
    raw::encode(out, &value, Class::Double, Endian::Little)?;
    if value.is_complex() {
        raw::encode(out, &raw::imaginary_part(&value)?, Class::Double, Endian::Little)?;
    }
    Ok(())
}
