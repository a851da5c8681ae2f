//! Creating cell arrays, and converting between them and other arrays.

use crate::limits::{check_interrupt, descend};
use crate::ops::{self, Joining};
use crate::runtime::parse_shape;
use crate::runtime::prelude::*;

builtins!(
    /// `c = cell (n)`, `c = cell (m, n, ...)`, `c = cell ([m n ...])`
    ///
    /// A cell array of the given size, with `[]` in every cell.
    ///
    /// >> disp (size (cell (2, 3)))
    ///    2   3
    fn cell(size: &[Value]) -> Result<Value> {
        Value::zeros(
            if size.is_empty() { Shape::EMPTY } else { parse_shape("cell", size)? },
            Class::Cell,
        )
    }

    /// `tf = iscellstr (x)`
    ///
    /// Whether `x` is a cell array that holds only strings.
    ///
    /// >> disp (iscellstr ({'a', 1}))
    /// 0
    fn iscellstr(x: &Value) -> Result<bool> {
        Ok(x.is_cellstr())
    }

    /// `A = cell2mat (c)`
    ///
    /// Joins the arrays in the cells of `c` into one array, laid out as they are.
    ///
    /// >> disp (cell2mat ({1, [2 3]}))
    ///    1   2   3
    fn cell2mat(c: &Value) -> Result<Value> {
        if c.is_empty() && c.class() != Class::Cell {
            return Value::zeros(c.shape(), Class::Double);
        }
        let Some(cell) = c.as_cell() else { bail!("cell2mat: C must be a cell array") };
        let Some(first) = cell.first() else {
            return Value::zeros(cell.shape().clone(), Class::Double);
        };
        if cell.iter().all(|element| matches!(element, Value::Num(_))) {
            return cell.try_map(Value::to_f64).map(Value::from);
        }
        let kind = |value: &Value| {
            if value.is_numeric() || value.class() == Class::Logical {
                Class::Double
            } else {
                value.class()
            }
        };
        if kind(first) == Class::Function || cell.iter().any(|element| kind(element) != kind(first))
        {
            bail!("cell2mat: wrong type elements or mixed cells, structs, and matrices");
        }
        let mut blocks = cell.to_vec();
        for (dim, &length) in cell.shape().iter().enumerate().filter(|(_, length)| **length > 1) {
            blocks = blocks
                .chunks(length)
                .map(|parts| ops::concat(parts, dim, Joining::Strict))
                .collect::<Result<_>>()?;
        }
        Ok(blocks.swap_remove(0))
    }

    /// `c = num2cell (A)`, `c = num2cell (A, dims)`
    ///
    /// A cell array with each element of `A` in a cell of its own. The dimensions `dims` stay
    /// whole.
    ///
    /// >> c = num2cell ([1 2; 3 4], 2); disp (c{2})
    ///    3   4
    fn num2cell(a: &Value, dims: Option<Real>) -> Result<Value> {
        let shape = a.shape();
        match (a, dims) {
            (Value::Function(_), _) => Err(a.wrong_type()),
            (_, Some(dims)) if dims.iter().any(|&dim| dim < 1.0) => {
                bail!("num2cell: dimension indices must be positive")
            }
            (_, Some(dims)) => {
                let lengths =
                    |(dim, &length): (usize, &usize)| match dims.contains(&(dim as f64 + 1.0)) {
                        true => Ok(vec![length]),
                        false => crate::limits::try_filled(1, length),
                    };
                blocks(a, &shape.iter().enumerate().map(lengths).collect::<Result<Vec<_>>>()?)
            }
            _ if a.class() == Class::Double && !a.is_complex() => {
                a.to_real()?.map(|&x| Value::Num(x)).map(Value::from)
            }
            _ => {
                let dense = a.dense()?;
                Array::generate(shape, |at| at)?
                    .try_map(|&at| ops::gather(&dense, &[at], Shape::SCALAR))
                    .map(Value::from)
            }
        }
    }

    /// `c = mat2cell (A, rows)`, `c = mat2cell (A, rows, cols, ...)`
    ///
    /// Cuts `A` into blocks with these numbers of rows, columns and so on.
    ///
    /// >> c = mat2cell (1:4, 1, [1 3]); disp (c{2})
    ///    2   3   4
    fn mat2cell(a: &Value, first: &Value, rest: &[Value]) -> Result<Value> {
        let shape = a.shape();
        let mut lengths = Vec::new();
        for (dim, given) in std::iter::once(first).chain(rest).enumerate() {
            let given = given.to_real()?.map(|&length| length as usize)?.into_vec();
            let total = given.iter().fold(0usize, |sum, &length| sum.saturating_add(length));
            if total != shape.dim(dim) {
                bail!(
                    "mat2cell: mismatch on dimension {} ({} != {total})",
                    dim + 1,
                    shape.dim(dim)
                );
            }
            lengths.push(given);
        }
        lengths.extend(shape.iter().skip(lengths.len()).map(|&length| vec![length]));
        blocks(a, &lengths)
    }

    /// `c = cellslices (x, first, last)`, `c = cellslices (x, first, last, dim)`
    ///
    /// A cell for each slice `first(k):last(k)` of `x` along `dim`.
    ///
    /// >> c = cellslices (1:5, [1 4], [2 5]); disp (c{2})
    ///    4   5
    fn cellslices(x: &Value, first: Real, last: Real, dim: Option<Dim>) -> Result<Value> {
        if first.len() != last.len() {
            bail!("cellslices: the lengths of LB and UB must match");
        }
        let dim = Dim::or_default(dim, &x.shape());
        let mut indices = crate::limits::try_filled(
            Value::from(":"),
            x.shape().len().max(dim.saturating_add(1)),
        )?;
        let slices = first.iter().zip(last.iter()).map(|(&first, &last)| {
            indices[dim] = ops::range(&first.into(), None, &last.into())?;
            ops::index(x, &indices)
        });
        Ok(Array::row(slices.collect::<Result<_>>()?).into())
    }

    /// `c = cellindexmat (c, index, ...)`
    ///
    /// Indexes the array in each cell of `c` in the same way.
    ///
    /// >> c = cellindexmat ({[1 2; 3 4]}, 2, ':'); disp (c{1})
    ///    3   4
    fn cellindexmat(c: &Array<Value>, indices: &[Value]) -> Result<Value> {
        c.try_map(|element| ops::index(element, indices)).map(Value::from)
    }

    /// `celldisp (c)`, `celldisp (c, name)`
    ///
    /// Shows the contents of every cell of `c`, however deep, each under its index.
    ///
    /// >> c = {7, {'inner'}}; celldisp (c)
    fn celldisp(cx: &mut Context, c: &Value, name: Option<String>) -> Result<()> {
        if c.class() != Class::Cell {
            bail!("celldisp: C must be a cell array");
        }
        let name = name.or_else(|| {
            cx.argument_texts().into_iter().next().filter(|text| cx.variable(text).is_some())
        });
        show_contents(cx, &name.unwrap_or_default(), c)
    }
);

/// Cuts each dimension of `a` into runs of the given lengths.
fn blocks(a: &Value, lengths: &[Vec<usize>]) -> Result<Value> {
    let runs = |lengths: &Vec<usize>| {
        let mut end = 0;
        let mut ranges = crate::limits::try_with_capacity(lengths.len())?;
        for length in lengths {
            end += length;
            ranges.push(ops::range(&(end - length + 1).into(), None, &end.into())?);
        }
        Ok(ranges)
    };
    let runs = lengths.iter().map(runs).collect::<Result<Vec<_>>>()?;
    let shape = Shape::new(&runs.iter().map(Vec::len).collect::<Vec<_>>());
    let block = |&at: &usize| {
        check_interrupt()?;
        let index =
            |(dim, runs): (usize, &Vec<Value>)| runs[at / shape.stride(dim) % runs.len()].clone();
        ops::index(a, &runs.iter().enumerate().map(index).collect::<Vec<_>>())
    };
    Array::generate(shape.clone(), |at| at)?.try_map(block).map(Value::from)
}

fn show_contents(cx: &mut Context, name: &str, value: &Value) -> Result<()> {
    let Some(cell) = value.as_cell() else {
        cx.print(format!("{name} = \n\n"))?;
        cx.call(&"disp".into(), std::slice::from_ref(value), 0)?;
        return cx.print("\n");
    };
    let shape = cell.shape();
    cell.iter().enumerate().try_for_each(|(at, element)| {
        let subscripts: Vec<_> = match shape.is_vector() {
            true => vec![(at + 1).to_string()],
            false => (0..shape.len())
                .map(|dim| (at / shape.stride(dim) % shape[dim] + 1).to_string())
                .collect(),
        };
        descend(|| show_contents(cx, &format!("{name}{{{}}}", subscripts.join(",")), element))
    })
}
