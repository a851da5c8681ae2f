//! The part of a table that a range names.

use crate::formats::workbook::Block;
use crate::ops;
use crate::runtime::prelude::*;
use crate::value::rearrange;

/// A range that is written as text, or as its corners counted from `origin`.
pub fn block_of(range: &Value, origin: f64) -> Option<Block> {
    if let Some(text) = range.as_str() {
        return Block::parse(&text);
    }
    let corners: Vec<usize> = range
        .to_real()
        .ok()?
        .iter()
        .map(|&at| (at >= origin).then_some((at - origin) as usize))
        .collect::<Option<_>>()?;
    match corners[..] {
        [row] if origin > 0.0 => Some(Block { first: [row, 0], ..Block::ALL }),
        [row, col] if origin > 0.0 => Some(Block { first: [row, col], ..Block::ALL }),
        [top, left, bottom, right] => Some(Block { first: [top, left], last: [bottom, right] }),
        _ => None,
    }
}

pub fn cut(value: Value, block: Block) -> Result<Value> {
    let rows = block.span(0, value.rows());
    let cols = block.span(1, value.cols());
    if rows.is_empty() || cols.is_empty() {
        return ops::resize(&value, Shape::EMPTY);
    } else if (rows.len(), cols.len()) == (value.rows(), value.cols()) {
        return Ok(value);
    }
    rearrange!(value, |array, _| Array::from_fn(rows.len(), cols.len(), |row, col| Clone::clone(
        array.at(rows.start + row, cols.start + col)
    )))
}
