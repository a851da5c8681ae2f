//! Display of numeric, logical and char arrays: columns, pages and the special matrices.

use super::Notation;
use super::digits::{self, append, pad_left};
use super::layout::{Layout, NumberStats, ValueKind, sign_mark};
use super::printer::Printer;
use crate::error::Result;
use crate::limits::{check_interrupt, try_reserve};
use crate::ops;
use crate::value::{Array, C64, Class, Diagonal, Entries, Range, Shape, Sparse, Value};

const DEFAULT_TERMINAL_WIDTH: usize = 80;

/// The dimensions of a table of elements, in cells and in characters.
struct Grid {
    rows: usize,
    cols: usize,
    separator: &'static [u8],
    /// The width of one element, or `None` if rows are never split.
    element_width: Option<usize>,
    /// Whether indentation reduces the width available for columns. For a range it does not.
    counts_indent: bool,
}

impl Grid {
    fn new(rows: usize, cols: usize, layout: &Layout, complex: bool) -> Self {
        Self::plain(rows, cols, layout.separator(), layout.width_for_splitting(complex))
    }

    fn plain(
        rows: usize,
        cols: usize,
        separator: &'static [u8],
        element_width: Option<usize>,
    ) -> Self {
        Self { rows, cols, separator, element_width, counts_indent: true }
    }
}

impl Printer<'_> {
    /// Displays any non-empty arithmetic array, except a sparse matrix or a 2-D char array.
    pub fn array(&mut self, value: &Value) -> Result<()> {
        let shape = value.shape();
        let class = value.class();
        let single = class == Class::Single;
        let signs_only = matches!(self.format.notation, Notation::Sign(_));
        match value {
            _ if class.is_integer() => self.integers(&value.to_integers()?, class),
            _ if !shape.is_matrix() => self.pages(value, &shape),
            _ if class == Class::Logical => self.integers(&value.to_integers()?, class),
            Value::Range(range) if range.len() > 1 => self.range(range),
            Value::Diagonal(diagonal) if !signs_only => self.diagonal(diagonal),
            Value::Permutation(order) if order.size() > 1 && !signs_only => {
                self.put("Permutation Matrix\n");
                self.blank_line();
                let grid = Grid::plain(order.size(), order.size(), b"   ", Some(1));
                self.grid(&grid, &|out, row, col| {
                    out.push(b'0' + u8::from(order.columns[row] == col))
                })
            }
            _ if self.shows_complex(value) => self.complex_matrix(&*value.to_complex()?, single),
            _ if value.is_scalar() && !value.is_complex() => {
                value.to_f64().map(|x| self.real_scalar(x, single))
            }
            _ => self.real_matrix(value, single),
        }
    }

    /// `format bank` shows only real parts.
    fn shows_complex(&self, value: &Value) -> bool {
        value.is_complex() && self.format.notation != Notation::Bank
    }

    pub fn real_scalar(&mut self, x: f64, single: bool) {
        Layout::new(NumberStats::of_scalar(x), ValueKind::RealScalar, single, self.format)
            .real(self.out, x);
        self.end_line();
    }

    fn complex_scalar(&mut self, z: C64, single: bool) {
        Layout::new(
            NumberStats::of_complex_scalar(z),
            ValueKind::ComplexScalar,
            single,
            self.format,
        )
        .complex(self.out, z);
        self.end_line();
    }

    /// Prints the common scale factor, if there is one, and returns it with the layout of the
    /// scaled elements.
    fn scaled_layout(
        &mut self,
        stats: NumberStats,
        value_kind: ValueKind,
        single: bool,
    ) -> (f64, Layout) {
        let scale = stats.common_scale(self.format);
        if let Some(scale) = scale.filter(|&scale| scale != 1.0) {
            self.start_line();
            self.put("  ");
            digits::scientific(self.out, scale, 1);
            self.put(" *\n");
            self.blank_line();
        }
        let stats = if scale.is_some() { stats.scaled() } else { stats };
        (scale.unwrap_or(1.0), Layout::new(stats, value_kind, single, self.format))
    }

    fn real_matrix(&mut self, value: &Value, single: bool) -> Result<()> {
        let matrix = value.to_real()?;
        let stats =
            if value.is_complex() { NumberStats::of_parts } else { NumberStats::of_elements };
        let (scale, layout) =
            self.scaled_layout(stats(matrix.iter().copied()), ValueKind::Matrix, single);
        if let [scalar] = *matrix.as_slice() {
            layout.real(self.out, scalar);
            self.end_line();
            return Ok(());
        }
        let grid = Grid::new(matrix.rows(), matrix.cols(), &layout, false);
        self.grid(&grid, &|out, row, col| layout.real(out, matrix.at(row, col) / scale))
    }

    fn complex_matrix(&mut self, matrix: &Array<C64>, single: bool) -> Result<()> {
        if let [scalar] = **matrix {
            self.complex_scalar(scalar, single);
            return Ok(());
        }
        let (scale, layout) =
            self.scaled_layout(NumberStats::of_complex_elements(matrix), ValueKind::Matrix, single);
        let grid = Grid::new(matrix.rows(), matrix.cols(), &layout, true);
        self.grid(&grid, &|out, row, col| layout.complex(out, matrix.at(row, col).unscale(scale)))
    }

    fn range(&mut self, range: &Range) -> Result<()> {
        let (scale, layout) =
            self.scaled_layout(NumberStats::of_range(range), ValueKind::Range, false);
        let grid = Grid { counts_indent: false, ..Grid::new(1, range.len(), &layout, false) };
        self.grid(&grid, &|out, _, col| layout.real(out, range.at(col) / scale))
    }

    fn diagonal(&mut self, diagonal: &Diagonal) -> Result<()> {
        self.put("Diagonal Matrix\n");
        self.blank_line();
        let values = diagonal.values.to_complex()?;
        let complex = self.shows_complex(&diagonal.values);
        let stats = if complex {
            NumberStats::of_complex_elements(&values)
        } else {
            NumberStats::of_elements(values.iter().map(|z| z.re))
        };
        let layout = Layout::new(
            stats,
            ValueKind::Matrix,
            diagonal.values.class() == Class::Single,
            self.format,
        );
        let grid = Grid::new(diagonal.rows, diagonal.cols, &layout, complex);
        self.grid(&grid, &|out, row, col| match row == col {
            true if complex => layout.complex(out, values[row]),
            true => layout.real(out, values[row].re),
            false => {
                append(out, format_args!("{:>1$}", 0, layout.element_width(complex).unwrap_or(0)))
            }
        })
    }

    /// All pages of an integer array share one width.
    fn integers(&mut self, numbers: &Array<i128>, class: Class) -> Result<()> {
        let notation = self.format.notation;
        let write =
            |out: &mut Vec<u8>, n: i128| write_integer(out, n, class.element_bytes(), notation);
        if let [scalar] = **numbers {
            write(self.out, scalar);
            self.end_line();
            return Ok(());
        }
        let mut widest = Vec::new();
        // As in Octave, the most negative value of a class does not affect the width.
        let least = class.integer_bounds().map_or(0, |bounds| bounds.0);
        let counted = || numbers.iter().filter(|&&n| n != least);
        let largest = counted().map(|n| n.abs()).max().unwrap_or(0);
        write(&mut widest, if counted().any(|&n| n < 0) { -largest } else { largest });
        let shape = numbers.shape();
        let width = widest.len();
        let (separator, element_width) = if matches!(notation, Notation::Sign(_)) {
            (&b""[..], None)
        } else {
            (&b"  "[..], Some(width))
        };
        let grid = Grid::plain(shape[0], shape[1], separator, element_width);
        for (position, page) in numbers.chunks(shape.stride(2)).enumerate() {
            if !shape.is_matrix() {
                self.put(if position > 0 { "\n" } else { "" });
                append(self.out, format_args!("{} =\n", page_name(shape, position)));
                self.blank_line();
            }
            self.grid(&grid, &|out, row, col| {
                let start = out.len();
                write(out, page[row + col * grid.rows]);
                pad_left(out, start, width, b' ');
            })?;
        }
        Ok(())
    }

    fn pages(&mut self, value: &Value, shape: &Shape) -> Result<()> {
        let size = shape.stride(2);
        let count = shape.tail(2);
        for position in 0..count {
            check_interrupt()?;
            let places: Vec<usize> = (position * size..).take(size).collect();
            let page = ops::gather(value, &places, Shape::matrix(shape[0], shape[1]))?;
            if self.named_without_blank_line(&page_name(shape, position), &page)?
                && position + 1 < count
            {
                self.blank_line();
            }
        }
        Ok(())
    }

    pub fn text(&mut self, text: &Array<u8>) -> Result<()> {
        try_reserve(self.out, text.len().saturating_add(text.rows()))?;
        if text.rows() <= 1 {
            self.out.extend_from_slice(text);
            self.end_line();
            return Ok(());
        }
        for row in 0..text.rows() {
            self.out.extend((0..text.cols()).map(|col| text.at(row, col)));
            self.end_line();
        }
        Ok(())
    }

    pub fn sparse(&mut self, sparse: &Sparse) -> Result<()> {
        let Entries { pattern, values } = sparse.entries()?;
        let rows = sparse.rows;
        let cols = sparse.cols;
        let count = pattern.nnz();
        append(
            self.out,
            format_args!("Compressed Column Sparse (rows = {rows}, cols = {cols}, nnz = {count}"),
        );
        if rows > 0 && cols > 0 {
            let percent = count as f64 / (rows as f64 * cols as f64) * 100.0;
            let (shown, precision) = match percent {
                100.0 => (percent, 3),
                _ if percent > 99.9 => (percent.min(99.99), 4),
                _ => (percent, if percent > 99.0 { 3 } else { 2 }),
            };
            self.put(" [");
            digits::general(self.out, shown, precision);
            self.put("%]");
        }
        self.put(")\n\n");
        for ((row, col), &z) in pattern.positions().zip(values.to_complex()?.iter()) {
            check_interrupt()?;
            append(self.out, format_args!("  ({}, {}) -> ", row + 1, col + 1));
            if self.shows_complex(values) {
                self.complex_scalar(z, false)
            } else {
                self.real_scalar(z.re, false)
            }
        }
        Ok(())
    }

    /// Prints the rows, in groups of as many columns as the terminal has room for.
    fn grid(&mut self, grid: &Grid, element: &dyn Fn(&mut Vec<u8>, usize, usize)) -> Result<()> {
        let column_width = grid.separator.len() + grid.element_width.unwrap_or(1);
        try_reserve(self.out, grid.rows.saturating_mul(grid.cols).saturating_mul(column_width))?;
        let indent = if grid.counts_indent { self.indent } else { 0 };
        let room =
            self.format.terminal_width.unwrap_or(DEFAULT_TERMINAL_WIDTH).saturating_sub(indent);
        let group = match grid.element_width.filter(|_| self.format.split_long_rows) {
            Some(_) => (room / column_width).max(1),
            None => grid.cols,
        };
        for first in (0..grid.cols).step_by(group) {
            let end = grid.cols.min(first + group);
            if grid.cols > group {
                self.column_heading(first + 1, end);
            }
            for row in 0..grid.rows {
                check_interrupt()?;
                if grid.element_width.is_some() {
                    self.start_line();
                }
                for col in first..end {
                    self.out.extend_from_slice(grid.separator);
                    element(self.out, row, col);
                }
                self.end_line();
            }
        }
        Ok(())
    }

    fn column_heading(&mut self, first: usize, last: usize) {
        if first > 1 {
            self.blank_line();
        }
        match last - first {
            0 => self.line(format_args!(" Column {first}:")),
            1 => self.line(format_args!(" Columns {first} and {last}:")),
            _ => self.line(format_args!(" Columns {first} through {last}:")),
        }
        self.blank_line();
    }
}

fn write_integer(out: &mut Vec<u8>, n: i128, bytes: usize, notation: Notation) {
    let bits = n & ((1 << (8 * bytes)) - 1);
    match notation {
        Notation::Hex => append(out, format_args!("{bits:00$x}", 2 * bytes)),
        Notation::Bit => append(out, format_args!("{bits:00$b}", 8 * bytes)),
        Notation::Sign(marks) => out.push(sign_mark(marks, n as f64)),
        Notation::Bank => append(out, format_args!("{n}.00")),
        _ => append(out, format_args!("{n}")),
    }
}

/// As in `ans(:,:,2,1)`.
fn page_name(shape: &Shape, mut position: usize) -> String {
    let mut name = String::from("ans(:,:");
    for length in &shape[2..] {
        name += &format!(",{}", position % length + 1);
        position /= length;
    }
    name + ")"
}
