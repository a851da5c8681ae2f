//! `for`, `while` and `do ... until`.

use super::Evaluator;
use super::statement::Flow;
use super::tree::{Expr, ExprKind, For, Stmt, Target, While};
use crate::error::{Result, Span, bail};
use crate::limits::check_interrupt;
use crate::ops;
use crate::value::{Array, Class, Range, Shape, Value};

impl Evaluator {
    /// Runs the body of a loop once. It gives how the loop's own statement ends, if this was the last trip.
    #[inline]
    fn trip(&mut self, body: &[Stmt]) -> Result<Option<Flow>> {
        check_interrupt()?;
        Ok(match self.block(body)? {
            Flow::Next | Flow::Continue => None,
            Flow::Break => Some(Flow::Next),
            Flow::Return => Some(Flow::Return),
        })
    }

    pub(super) fn while_loop(&mut self, node: &While) -> Result<Flow> {
        let mut goes_on = node.is_until || self.condition(&node.condition)?;
        while goes_on {
            if let Some(flow) = self.trip(&node.body)? {
                return Ok(flow);
            }
            goes_on = self.condition(&node.condition)? != node.is_until;
        }
        Ok(Flow::Next)
    }

    pub(super) fn for_loop(&mut self, node: &For, span: Span) -> Result<Flow> {
        let values = match &node.values.kind {
            ExprKind::Range(parts) => self.range(parts).map_err(|error| self.locate(error, node.values.span))?,
            _ => self.value(&node.values)?,
        };
        match &values {
            Value::Range(range) if !range.is_empty() && node.target.subscripts.is_empty() => {
                self.for_range(node, range)
            }
            _ if values.class() == Class::Function => {
                let (line, column) = self.frame.code.source.position(span.start);
                bail!("invalid type in for loop expression near line {line}, column {column}")
            }
            _ => self.for_columns(node, &values),
        }
    }

    fn for_range(&mut self, node: &For, range: &Range) -> Result<Flow> {
        for position in 0..range.len() {
            self.frame.set_number(node.target.slot, range.at(position));
            if let Some(flow) = self.trip(&node.body)? {
                return Ok(flow);
            }
        }
        Ok(Flow::Next)
    }

    fn for_columns(&mut self, node: &For, values: &Value) -> Result<Flow> {
        let (rows, cols) = (values.rows(), values.shape().tail(1));
        if cols == 0 {
            let flat =
                if values.shape().is_matrix() { values.clone() } else { ops::reshape(values, Shape::matrix(rows, 0))? };
            return self.assign_value(&node.target, flat).map(|()| Flow::Next);
        }
        let (values, colon) = (if values.is_sparse() { values.clone() } else { values.dense()? }, Value::from(":"));
        for col in 1..=cols {
            let subscripts = [colon.clone(), col.into()];
            self.assign_value(&node.target, ops::index(&values, &subscripts[usize::from(rows == 1)..])?)?;
            if let Some(flow) = self.trip(&node.body)? {
                return Ok(flow);
            }
        }
        Ok(Flow::Next)
    }

    pub(super) fn for_fields(&mut self, value: &Target, key: &Target, values: &Expr, body: &[Stmt]) -> Result<Flow> {
        let Value::Struct(structure) = self.value(values)? else {
            bail!("in statement 'for [X, Y] = VAL', VAL must be a structure");
        };
        for (position, name) in structure.fields().iter().enumerate() {
            let contents: Array<Value> = structure.records().map(|record| record[position].clone())?;
            self.assign_value(value, if contents.len() == 1 { contents[0].clone() } else { contents.into() })?;
            self.assign_value(key, (**name).into())?;
            if let Some(flow) = self.trip(body)? {
                return Ok(flow);
            }
        }
        Ok(Flow::Next)
    }
}
