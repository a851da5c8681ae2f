//! Matrix products of the pages of arrays.

use crate::builtins::support::line;
use crate::limits::{check_interrupt, try_collect};
use crate::ops::{self, Joining};
use crate::runtime::prelude::*;
use crate::syntax::ast::{BinaryOp, UnaryOp};

/// An array as a factor: its pages, each perhaps transposed.
struct Pages<'a> {
    array: &'a Value,
    turn: Option<UnaryOp>,
}

impl<'a> Pages<'a> {
    fn new(name: &str, array: &'a Value, word: Option<&Value>) -> Result<Self> {
        let turns = [
            ("none", None),
            ("transpose", Some(UnaryOp::Transpose)),
            ("ctranspose", Some(UnaryOp::ConjugateTranspose)),
        ];
        if !array.is_arithmetic() {
            return Err(array.wrong_type());
        }
        let turn = word.map_or(Ok(None), |word| choose(name, "a transposition", word, &turns))?;
        Ok(Self { array, turn })
    }

    fn size(&self) -> [usize; 2] {
        let shape = self.array.shape();
        if self.turn.is_some() { [shape[1], shape[0]] } else { [shape[0], shape[1]] }
    }

    /// The page that goes into page `number` of a result with `counts` pages along each dimension.
    fn page(&self, mut number: usize, counts: &[usize]) -> Result<Value> {
        let shape = self.array.shape();
        let mut start = 0;
        for (dim, &count) in (2..).zip(counts) {
            start += number % count % shape.dim(dim) * shape.stride(dim);
            number /= count;
        }
        let positions = try_collect(start..start + shape.stride(2))?;
        let page = ops::gather(self.array, &positions, Shape::matrix(shape[0], shape[1]))?;
        match self.turn {
            Some(turn) => ops::unary(turn, page),
            None => Ok(page),
        }
    }
}

fn multiply(name: &str, a: &Pages, b: &Pages) -> Result<Value> {
    let left = a.array.shape();
    let right = b.array.shape();
    let mismatch = || err!("{name}: A and B dimensions don't match: ({left}) and ({right})");
    let size = match (a.size(), b.size()) {
        ([rows, inner], [other, cols]) if inner == other => [rows, cols],
        ([1, 1], size) | (size, [1, 1]) if name != "blkmm" => size,
        _ => return Err(mismatch()),
    };
    let count = |dim: usize| match (left.dim(dim), right.dim(dim)) {
        (1, count) | (count, 1) => Ok(count),
        (count, other) if count == other => Ok(count),
        _ => Err(mismatch()),
    };
    let counts = (2..left.len().max(right.len())).map(count).collect::<Result<Vec<_>>>()?;
    let shape = Shape::new(&[&size[..], &counts].concat());
    let numbers =
        Array::generate(line(if shape.numel() == 0 { 0 } else { shape.tail(2) }, true), |k| k)?;
    let products = numbers.try_map(|&k| {
        check_interrupt()?;
        ops::binary(BinaryOp::MatMul, a.page(k, &counts)?, b.page(k, &counts)?)
    })?;
    ops::reshape(&ops::concat(&products, 1, Joining::Strict)?, shape)
}

builtins!(
    /// `C = pagemtimes (A, B)`, `C = pagemtimes (A, turnA, B, turnB)`, `C = blkmm (A, B)`
    ///
    /// The matrix product of each pair of pages. The further dimensions broadcast, and a page of
    /// one element scales. `turnA` and `turnB` are `"none"`, `"transpose"` or `"ctranspose"`.
    ///
    /// >> disp (size (pagemtimes (ones (2, 3, 5), ones (3, 4, 5))))
    ///    2   4   5
    #[names("pagemtimes", "blkmm")]
    fn pagemtimes(cx: &mut Context, args: &[Value]) -> Result<Value> {
        let name = cx.name;
        let [(a, turn_a), (b, turn_b)] = match args {
            [a, b] => [(a, None), (b, None)],
            [a, turn_a, b, turn_b] => [(a, Some(turn_a)), (b, Some(turn_b))],
            _ => return Err(invalid_call()),
        };
        multiply(name, &Pages::new(name, a, turn_a)?, &Pages::new(name, b, turn_b)?)
    }
);
