//! Reads the sheets of Excel and OpenDocument workbooks.

use std::io::Cursor;

use calamine::{Data, DataType, Reader, Sheets};

use crate::error::{Result, bail, err};
use crate::value::{Array, Value};

/// The most cells in the rectangle around a sheet's data.
const MAX_CELLS: usize = 100_000_000;

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// A block of cells: its first row and column, and its last, counted from 0.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub first: [usize; 2],
    pub last: [usize; 2],
}

impl Block {
    pub const ALL: Self = Self { first: [0; 2], last: [usize::MAX; 2] };

    /// Reads `B2:D9`, `B:D`, `2:9`, or `B2` for all from there on.
    pub fn parse(text: &str) -> Option<Self> {
        let corner = |text: &str, otherwise: usize| {
            let (letters, digits) =
                text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
            let col = letters.bytes().fold(0usize, |col, letter| {
                col.saturating_mul(26).saturating_add(usize::from(letter & 31))
            });
            let row = if digits.is_empty() {
                otherwise
            } else {
                digits.parse::<usize>().ok()?.checked_sub(1)?
            };
            (letters.len() <= 3).then_some([row, col.checked_sub(1).unwrap_or(otherwise)])
        };
        let text = text.replace("..", ":").replace('$', "");
        let (first, last) = text.split_once(':').unwrap_or((&text, ""));
        Some(Self { first: corner(first, 0)?, last: corner(last, usize::MAX)? })
    }

    /// The rows or columns of the block among the first `count`.
    pub fn span(self, dim: usize, count: usize) -> std::ops::Range<usize> {
        let end = self.last[dim].saturating_add(1).min(count);
        self.first[dim].min(end)..end
    }
}

pub struct Workbook(Sheets<Cursor<Vec<u8>>>);

impl Workbook {
    pub fn open(bytes: Vec<u8>) -> Result<Self> {
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes))
            .map(Self)
            .map_err(|error| err!("{error}"))
    }

    pub fn sheet_names(&self) -> Vec<String> {
        self.0.sheet_names()
    }

    /// The cells of a sheet that is given by name or number: numbers, strings, and `[]` where there
    /// is nothing.
    pub fn cells(&mut self, sheet: &Value, block: Option<Block>) -> Result<Array<Value>> {
        let names = self.sheet_names();
        let name = match sheet.as_str() {
            Some(wanted) => names.iter().find(|name| **name == wanted),
            None => names.get((sheet.to_f64()? as usize).wrapping_sub(1)),
        };
        let name =
            name.ok_or_else(|| err!("it has no such sheet; its sheets are {}", names.join(", ")))?;
        let filled = self.filled_cells(name).map_err(|error| err!("{error}"))?;
        let bound = |dim: usize| filled.iter().map(move |(place, _)| place[dim]);
        let block = block.unwrap_or(Block {
            first: [0, 1].map(|dim| bound(dim).min().unwrap_or(0)),
            ..Block::ALL
        });
        let [rows, cols] =
            [0, 1].map(|dim| block.span(dim, bound(dim).max().map_or(0, |last| last + 1)));
        if rows.len().saturating_mul(cols.len()) > MAX_CELLS {
            bail!(
                "its cells are spread over {} rows and {} columns; name a range",
                rows.len(),
                cols.len()
            );
        }
        let mut cells = Array::from_fn(rows.len(), cols.len(), |_, _| Value::empty())?;
        for ([row, col], value) in
            filled.into_iter().filter(|([row, col], _)| rows.contains(row) && cols.contains(col))
        {
            cells[row - rows.start + (col - cols.start) * rows.len()] = value;
        }
        Ok(cells)
    }

    fn filled_cells(&mut self, name: &str) -> Result<Vec<([usize; 2], Value)>, calamine::Error> {
        let mut filled = Vec::new();
        // Cell by cell where that can be done, as one far-off cell would make the whole rectangle
        // huge.
        if let Sheets::Xlsx(book) = &mut self.0 {
            let mut reader = book.worksheet_cells_reader(name)?;
            while let Some(cell) = reader.next_cell()? {
                let (row, col) = cell.get_position();
                filled.extend(
                    value_of(&cell.get_value().clone().into())
                        .map(|value| ([row as usize, col as usize], value)),
                );
            }
            return Ok(filled);
        }
        let range = self.0.worksheet_range(name)?;
        let (top, left) = range.start().unwrap_or_default();
        Ok(range
            .used_cells()
            .filter_map(|(row, col, data)| {
                Some(([top as usize + row, left as usize + col], value_of(data)?))
            })
            .collect())
    }
}

fn value_of(data: &Data) -> Option<Value> {
    match data {
        Data::Empty => None,
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => {
            Some(text.as_str().into())
        }
        Data::DateTime(date) => Some(date.as_f64().into()),
        _ => Some(data.as_f64().unwrap_or(f64::NAN).into()),
    }
}
