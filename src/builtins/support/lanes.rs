//! Reductions along one dimension, several or all.

use super::shapes::{given, line};
use crate::ops;
use crate::runtime::prelude::*;

/// The operand of a reduction, arranged so that the work runs along one dimension.
pub struct Lanes {
    pub value: Value,
    pub dim: usize,
    /// The result's shape, where several dimensions were folded into the first.
    folded: Option<Shape>,
}

impl Lanes {
    /// `dims` is absent, one dimension or a vector of them, and `all` selects every dimension.
    pub fn new(function: &str, x: &Value, dims: Option<&Value>, all: bool) -> Result<Self> {
        let shape = x.shape();
        if all {
            return Ok(Self {
                value: ops::reshape(x, line(x.numel(), false))?,
                dim: 0,
                folded: None,
            });
        }
        let Some(dims) = given(dims) else {
            return Ok(Self { value: x.clone(), dim: shape.default_dim(), folded: None });
        };
        let valid = |&dim: &f64| match dim {
            1.0.. if dim.fract() == 0.0 => Ok(dim as usize - 1),
            _ => Err(err!("{function}: invalid dimension DIM = {dim}")),
        };
        let dims = dims.to_real()?.try_map(valid)?;
        if let [dim] = dims[..] {
            return Ok(Self { value: x.clone(), dim, folded: None });
        }
        let (mut order, kept): (Vec<usize>, Vec<usize>) =
            (0..shape.len()).partition(|dim| dims.contains(dim));
        let len = order.iter().map(|&dim| shape[dim]).product();
        let folded: Vec<usize> =
            (0..shape.len()).map(|dim| if kept.contains(&dim) { shape[dim] } else { 1 }).collect();
        order.extend(kept);
        let folded = Shape::new(&folded);
        let value = ops::reshape(&ops::permute(x, &order)?, Shape::matrix(len, folded.numel()))?;
        Ok(Self { value, dim: 0, folded: Some(folded) })
    }

    /// Reads `dim`, `"all"` and the `known` words from a call's trailing arguments.
    pub fn parse(
        function: &str,
        x: &Value,
        args: &[Value],
        known: &[&str],
    ) -> Result<(Self, Flags)> {
        let (flags, others) = Flags::split(function, args, known)?;
        if others.len() > usize::from(!flags.has("all")) {
            return Err(invalid_call());
        }
        Ok((Self::new(function, x, others.first().copied(), flags.has("all"))?, flags))
    }

    /// Treats `[]` as an empty column, so that it reduces to one value.
    pub fn with_empty_as_column(mut self) -> Result<Self> {
        if self.value.shape() == Shape::EMPTY {
            self.value = ops::reshape(&self.value, Shape::matrix(0, 1))?;
        }
        Ok(self)
    }

    pub fn lane_len(&self) -> usize {
        self.value.shape().dim(self.dim)
    }

    /// Reshapes a result with one element for each lane to its final shape.
    pub fn restore(&self, result: Value) -> Result<Value> {
        match &self.folded {
            Some(shape) if shape.numel() == result.numel() => ops::reshape(&result, shape.clone()),
            _ => Ok(result),
        }
    }
}
