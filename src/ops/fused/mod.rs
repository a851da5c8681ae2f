//! Elementwise expressions on large arrays, put off until they can run as one pass.
//!
//! An operator on a large array does not compute: it adds a step to a [`Formula`]. When something
//! needs the value, all the steps run block by block, so no temporary leaves the cache.

mod block;

use std::rc::Rc;

use super::Index;
use super::broadcast::common_shape;
use super::elementary::Mapper;
use super::pairing::Pairing;
use crate::error::Result;
use crate::limits::try_with_capacity;
use crate::numeric::sums;
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::value::{Array, Class, Shape, Value};

/// From this many elements on, arrays go through formulas and the vector functions.
pub const LARGE: usize = 256;
/// How many blocks a formula may hold at once. A deeper one runs in parts.
const MAX_DEPTH: usize = 8;

/// An operand: a value, or a formula that has not run yet.
pub enum Term {
    Value(Value),
    Formula(Box<Formula>),
}

/// Steps for a stack machine whose items are blocks of doubles.
pub struct Formula {
    steps: Vec<Step>,
    shape: Shape,
    depth: usize,
    /// Whether the result, which is held as zeros and ones, is logical.
    is_logical: bool,
}

enum Step {
    Number(f64),
    /// An array of the formula's shape, or a row or a column that is repeated to fill it.
    Array(Rc<Array<f64>>),
    /// A block of a larger array, from this offset: its columns lie as far apart as the array's.
    Window(Rc<Array<f64>>, usize),
    Mask(Rc<Array<bool>>),
    Pair(Pairing),
    Binary(BinaryOp),
    Unary(UnaryOp),
    Map(Mapper),
}

impl Term {
    #[inline]
    pub fn into_value(self) -> Result<Value> {
        match self {
            Self::Value(value) => Ok(value),
            Self::Formula(formula) => formula.run(),
        }
    }

    /// Whether it is worth starting or continuing a formula with.
    #[inline]
    pub fn is_large(&self) -> bool {
        match self {
            Self::Value(Value::Double(array)) => array.len() >= LARGE,
            Self::Value(Value::Logical(mask)) => mask.len() >= LARGE,
            Self::Value(Value::Range(range)) => range.len() >= LARGE,
            Self::Value(_) => false,
            Self::Formula(_) => true,
        }
    }

    /// Its shape and whether it is logical, if a formula can hold it.
    fn outline(&self) -> Option<(Shape, bool)> {
        match self {
            Self::Formula(formula) => Some((formula.shape.clone(), formula.is_logical)),
            Self::Value(value @ (Value::Num(_) | Value::Double(_) | Value::Range(_))) => Some((value.shape(), false)),
            Self::Value(Value::Logical(mask)) => Some((mask.shape().clone(), true)),
            Self::Value(_) => None,
        }
    }

    fn is_logical(&self) -> bool {
        self.outline().is_some_and(|(_, is_logical)| is_logical)
    }

    /// The term as part of a formula of `shape`.
    fn into_formula(self, shape: &Shape) -> Result<Box<Formula>> {
        let value = match self {
            Self::Formula(formula) if formula.shape == *shape && formula.depth < MAX_DEPTH => return Ok(formula),
            other => other.into_value()?,
        };
        let step = match value {
            Value::Logical(mask) if mask.shape() == shape => Step::Mask(mask),
            _ if value.is_scalar() => Step::Number(value.to_f64()?),
            _ => Step::Array(value.to_real()?),
        };
        Ok(Formula::starting_with(step, shape.clone()))
    }
}

impl Formula {
    /// The shape of `a op b`, if that can be a formula. One of the two is large.
    pub fn shape_of(op: BinaryOp, a: &Term, b: &Term) -> Option<Shape> {
        let has_formula = matches!((a, b), (Term::Formula(_), _) | (_, Term::Formula(_)));
        let ((a, a_is_logical), (b, b_is_logical)) = (a.outline()?, b.outline()?);
        let is_elementwise = match op {
            BinaryOp::MatMul => a == Shape::SCALAR || b == Shape::SCALAR,
            BinaryOp::MatDiv => b == Shape::SCALAR,
            BinaryOp::LeftDiv | BinaryOp::MatLeftDiv | BinaryOp::MatPow => false,
            // A double could be NaN, which is an error here. Two plain masks are quicker as they are.
            BinaryOp::And | BinaryOp::Or => a_is_logical && b_is_logical && has_formula,
            _ => true,
        };
        let shape = common_shape(&a, &b).filter(|shape| is_elementwise && shape.numel() >= LARGE)?;
        [a, b].iter().all(|part| shape.is_matrix() || *part == shape || *part == Shape::SCALAR).then_some(shape)
    }

    /// `a op b`, with the shape that [`shape_of`](Self::shape_of) gave.
    pub fn binary(op: BinaryOp, a: Term, b: Term, shape: &Shape) -> Result<Term> {
        Ok(Self::pair(a, b, shape)?
            .then(Step::Binary(op), op.is_comparison() || matches!(op, BinaryOp::And | BinaryOp::Or)))
    }

    /// The shape of a function of two terms, if that can be a formula. Two logicals may have a logical result.
    pub fn shape_of_pair(a: &Term, b: &Term) -> Option<Shape> {
        Self::shape_of(BinaryOp::Add, a, b).filter(|_| !(a.is_logical() && b.is_logical()))
    }

    pub fn paired(pairing: Pairing, a: Term, b: Term, shape: &Shape) -> Result<Term> {
        Ok(Self::pair(a, b, shape)?.then(Step::Pair(pairing), false))
    }

    /// `double (large)`
    pub fn as_double(large: Term) -> Result<Term> {
        if !large.is_logical() {
            return Ok(large);
        }
        Self::of(large).map(|mut formula| {
            formula.is_logical = false;
            Term::Formula(formula)
        })
    }

    /// The sum of a long vector, whose elements are never stored. It is `None` for another shape, or if one is complex.
    pub fn total(&self) -> Result<Option<f64>> {
        if !self.shape.is_vector() || self.shape.numel() <= sums::IN_ORDER {
            return Ok(None);
        }
        block::total(self)
    }

    /// `array(args...)` without a copy, where that is a large block of neighbours.
    pub fn window(array: &Rc<Array<f64>>, args: &[Value]) -> Option<Term> {
        let is_run = |arg: &Value| matches!(arg, Value::Range(_)) || arg.is_colon();
        if !args.first().is_some_and(is_run) || !args.iter().all(|arg| is_run(arg) || matches!(arg, Value::Num(_))) {
            return None;
        }
        let (offset, shape) = match &Index::list_within(array.shape(), args).ok()?[..] {
            [rows, cols] if rows.len() >= 32 => (
                rows.contiguous()?.start + cols.contiguous()?.start * array.rows(),
                Shape::matrix(rows.len(), cols.len()),
            ),
            [run] if array.shape().is_column() || run.is_colon() => {
                (run.contiguous()?.start, Shape::matrix(run.len(), 1))
            }
            [run] if array.shape().is_row() => (run.contiguous()?.start, Shape::matrix(1, run.len())),
            _ => return None,
        };
        (shape.numel() >= LARGE).then(|| Term::Formula(Self::starting_with(Step::Window(array.clone(), offset), shape)))
    }

    fn starting_with(step: Step, shape: Shape) -> Box<Self> {
        let mut steps = Vec::with_capacity(16);
        steps.push(step);
        Box::new(Self { steps, shape, depth: 1, is_logical: false })
    }

    fn pair(a: Term, b: Term, shape: &Shape) -> Result<Box<Self>> {
        let (mut formula, right) = (a.into_formula(shape)?, b.into_formula(shape)?);
        formula.depth = formula.depth.max(right.depth + 1);
        formula.steps.extend(right.steps);
        Ok(formula)
    }

    /// Whether `op` on a large term can be a formula.
    pub fn takes_unary(op: UnaryOp, operand: &Term) -> bool {
        op == UnaryOp::Minus || (op == UnaryOp::Not && matches!(operand, Term::Formula(formula) if formula.is_logical))
    }

    pub fn unary(op: UnaryOp, large: Term) -> Result<Term> {
        Ok(Self::of(large)?.then(Step::Unary(op), op == UnaryOp::Not))
    }

    pub fn map(mapper: Mapper, large: Term) -> Result<Term> {
        Ok(Self::of(large)?.then(Step::Map(mapper), false))
    }

    fn of(large: Term) -> Result<Box<Self>> {
        let shape = large.outline().map_or(Shape::SCALAR, |(shape, _)| shape);
        large.into_formula(&shape)
    }

    fn then(mut self: Box<Self>, step: Step, is_logical: bool) -> Term {
        self.steps.push(step);
        self.is_logical = is_logical;
        Term::Formula(self)
    }

    fn run(self: Box<Self>) -> Result<Value> {
        if let [Step::Window(array, offset)] = &self.steps[..] {
            return copied(array, *offset, &self.shape);
        }
        let result = if self.is_logical {
            block::run::<bool>(&self)?.map(Value::from)
        } else {
            block::run::<f64>(&self)?.map(Value::from)
        };
        result.map_or_else(|| self.run_on_whole_arrays(), Ok)
    }

    /// The way for a formula in which some value turns complex.
    #[cold]
    fn run_on_whole_arrays(self) -> Result<Value> {
        let mut stack: Vec<Value> = Vec::new();
        for step in self.steps {
            let mut pop = || stack.pop().unwrap_or_default();
            let value = match step {
                Step::Number(x) => x.into(),
                Step::Array(array) => array.into(),
                Step::Window(array, offset) => copied(&array, offset, &self.shape)?,
                Step::Mask(mask) => mask.into(),
                Step::Pair(pairing) => {
                    let right = pop();
                    pairing.apply(&pop(), &right)?
                }
                Step::Unary(op) => super::unary(op, pop())?,
                Step::Map(mapper) => mapper.apply(&pop())?,
                Step::Binary(op) => {
                    let right = pop();
                    super::binary(op, pop(), right)?
                }
            };
            stack.push(value);
        }
        stack.pop().unwrap_or_default().cast(if self.is_logical { Class::Logical } else { Class::Double })
    }
}

/// The elements of a [`Step::Window`].
fn copied(array: &Array<f64>, offset: usize, shape: &Shape) -> Result<Value> {
    let mut elements = try_with_capacity(shape.numel())?;
    match shape[..] {
        [rows, cols] if rows != array.rows() => {
            (0..cols).for_each(|col| elements.extend_from_slice(&array[offset + col * array.rows()..][..rows]));
        }
        _ => elements.extend_from_slice(&array[offset..][..shape.numel()]),
    }
    Ok(Array::new(shape.clone(), elements).into())
}
