//! Assignment. The right side and the subscripts are evaluated first, and then the variable changes
//! in place.

use std::rc::Rc;

use smallvec::SmallVec;

use super::Evaluator;
use super::chain::{Path, Step, not_indexable};
use super::frame::Wanted;
use super::operator::is_object;
use super::tree::{Assignment, Expr, ExprKind, Field, MultiAssignment, Subscript, Target};
use crate::error::{Error, Result, Span, bail, err};
use crate::ops::{self, Index, scalar, scalar_position, unique};
use crate::value::{Array, Class, Shape, Struct, Value, Values};

type Steps<'a> = SmallVec<[Step<'a>; 3]>;

/// What goes into a target.
pub enum Put {
    Value(Value),
    /// One value for each element that the target names, as in `[s.a] = deal (1, 2)`.
    List(Vec<Value>),
    Delete,
}

impl Evaluator {
    /// The right side of an assignment. Of a list it takes the first value.
    #[inline]
    pub(super) fn right_side(&mut self, expr: &Expr) -> Result<Value> {
        if !expr.may_be_list() {
            return self.value(expr);
        }
        if let Some(value) = self.quick_chain(expr) {
            return Ok(value);
        }
        let mut values = Values::new();
        self.values(expr, Wanted::ONE, &mut values)?;
        values.truncate(1);
        self.sole(&mut values, true)
    }

    pub(super) fn assign(&mut self, assignment: &Assignment, span: Span) -> Result<()> {
        let Assignment { target, op, deletes, .. } = assignment;
        let value = self.right_side(&assignment.value)?;
        match (op, &*target.subscripts, &value) {
            (Some(op), [], &Value::Num(y))
                if let Some(Value::Num(x)) = &mut self.frame.slots[target.slot]
                    && let Some(result) = scalar::arithmetic(*op, *x, y) =>
            {
                *x = result;
                Ok(())
            }
            (None, subscripts, _)
                if !deletes && self.frame.write_part(target.slot, subscripts, &value).is_some() =>
            {
                Ok(())
            }
            _ => self.update(assignment, value, span).map(drop),
        }
    }

    /// An assignment as an expression. Its value is what was stored or, if `gives_old`, what was
    /// there before.
    pub(super) fn assignment_value(
        &mut self,
        assignment: &Assignment,
        gives_old: bool,
    ) -> Result<Value> {
        let value = self.right_side(&assignment.value)?;
        let (old, new) =
            self.update(assignment, value, assignment.target.span.to(assignment.value.span))?;
        Ok(old.filter(|_| gives_old).unwrap_or(new))
    }

    /// Returns the old value, where an operator needed it, and the new.
    fn update(
        &mut self,
        assignment: &Assignment,
        mut value: Value,
        span: Span,
    ) -> Result<(Option<Value>, Value)> {
        let Assignment { target, op, deletes, .. } = assignment;
        let steps = self.steps(target)?;
        let mut old = None;
        if let Some(op) = op {
            let Some(variable) = self.frame.get(target.slot) else {
                let form = if steps.is_empty() { "A" } else { "A(index)" };
                bail!("in computed assignment {form} OP= X, A must be defined first");
            };
            let current = self
                .read(variable, &steps, span)
                .map_err(|error| self.name_index_error(error, &target.name))?;
            value = self.operate(*op, old.insert(current).clone(), value, span)?;
        }
        self.put(
            target,
            &steps,
            if *deletes { Put::Delete } else { Put::Value(value.clone()) },
            span,
        )?;
        Ok((old, value))
    }

    pub(super) fn assign_value(&mut self, target: &Target, value: Value) -> Result<()> {
        let steps = self.steps(target)?;
        self.put(target, &steps, Put::Value(value), target.span)
    }

    /// Returns the first value.
    pub(super) fn multi_assign(
        &mut self,
        assignment: &MultiAssignment,
        print: bool,
    ) -> Result<Value> {
        let mut wanted = Wanted::default();
        let mut places = Vec::with_capacity(assignment.targets.len());
        for target in &assignment.targets {
            let steps =
                target.as_ref().map(|target| self.steps(target)).transpose()?.unwrap_or_default();
            let count =
                target.as_ref().map_or(Ok(1), |target| self.count_places(target, &steps))?;
            if target.is_none() && wanted.count < 64 {
                wanted.ignored |= 1 << wanted.count;
            }
            wanted.count = wanted.count.saturating_add(count);
            places.push((target, steps, count));
        }
        if wanted.count > 1
            && matches!(assignment.value.kind, ExprKind::Number(_) | ExprKind::Constant(_))
        {
            bail!("invalid number of output arguments for constant expression");
        }
        let mut values = Values::new();
        self.values(&assignment.value, wanted, &mut values)?;
        let first = values.first().cloned().unwrap_or_default();
        let available = values.len();
        let mut values = values.into_iter();
        let mut used = 0;
        for (target, mut steps, mut count) in places {
            // `[varargout{1:nargout}] = f (...)` passes on a result that comes although none was
            // asked for.
            if let (0, 1.., Some(Step::Brace(args))) = (wanted.count, available, steps.last_mut()) {
                (*args, count) = (Values::from_iter([Value::Num(1.0)]), 1);
            }
            used += count;
            let taken: Vec<Value> = values.by_ref().take(count).collect();
            let Some(target) = target else { continue };
            if used > available {
                return Err(self.with_unset_output(err!(
                    "element number {} undefined in return list",
                    available + 1
                )));
            }
            let put =
                <[Value; 1]>::try_from(taken).map_or_else(Put::List, |[lone]| Put::Value(lone));
            self.put(target, &steps, put, target.span)?;
            if print {
                self.show_variable(&target.name, target.slot, target.span)?;
            }
        }
        Ok(first)
    }

    /// How many values a target in `[...] =` takes.
    fn count_places(&mut self, target: &Target, steps: &[Step]) -> Result<usize> {
        Ok(match steps {
            [before @ .., Step::Brace(args)] | [before @ .., Step::Paren(args), Step::Field(_)] => {
                match self.peek(target, before) {
                    Value::Map(_) | Value::Object(_) => 1,
                    base => ops::selected_count(&base.shape(), args)?,
                }
            }
            [before @ .., Step::Field(_)] => {
                self.peek(target, before).as_struct().map_or(1, Struct::numel)
            }
            _ => 1,
        })
    }

    fn steps<'a>(&mut self, target: &'a Target) -> Result<Steps<'a>> {
        let mut steps = Steps::new();
        let mut path = Path::Written(&target.subscripts);
        for subscript in &target.subscripts {
            let uses_end = matches!(subscript, Subscript::Paren(list) | Subscript::Brace(list) if list.uses_end);
            let base = uses_end.then(|| self.peek(target, &steps));
            steps.extend(self.next_step(&mut path, base.as_ref())?);
        }
        Ok(steps)
    }

    /// What the start of a target holds now, or `[]` if it does not exist yet.
    fn peek(&mut self, target: &Target, steps: &[Step]) -> Value {
        self.frame
            .get(target.slot)
            .and_then(|variable| self.read(variable, steps, target.span).ok())
            .unwrap_or_default()
    }

    fn read(&mut self, value: Value, steps: &[Step], span: Span) -> Result<Value> {
        if steps.is_empty() {
            return Ok(value);
        }
        let mut values = Values::new();
        self.walk(value, Path::Evaluated(steps), Wanted::ONE, span, &mut values)?;
        self.sole(&mut values, true)
    }

    fn put(&mut self, target: &Target, steps: &[Step], put: Put, span: Span) -> Result<()> {
        let result = match self.frame.take(target.slot) {
            None => self.build(steps, put, span).map(|value| self.frame.set(target.slot, value)),
            Some(mut variable) => {
                let result = self.store(&mut variable, steps, put, span);
                self.frame.set(target.slot, variable);
                result
            }
        };
        result.map_err(|error| {
            let error = self.name_index_error(error, &target.name);
            self.locate(error, span)
        })
    }

    /// The value that an assignment makes where there was none.
    pub(super) fn build(&mut self, steps: &[Step], put: Put, span: Span) -> Result<Value> {
        let mut value = match (steps, &put) {
            ([Step::Paren(_)], Put::Value(element)) if element.is_sparse() => {
                Value::zeros(Shape::EMPTY, element.class())?.sparsified()?
            }
            ([Step::Paren(_)], Put::Value(element)) if element.is_arithmetic() => {
                Value::zeros(Shape::EMPTY, element.class())?
            }
            _ => Value::empty(),
        };
        self.store(&mut value, steps, put, span)?;
        Ok(value)
    }

    /// `target<steps> = put`. What is missing is built apart and then put in, so a failure changes
    /// nothing.
    pub(super) fn store(
        &mut self,
        target: &mut Value,
        steps: &[Step],
        put: Put,
        span: Span,
    ) -> Result<()> {
        let Some((step, rest)) = steps.split_first() else {
            return lone(put).map(|value| *target = value);
        };
        if is_object(target) && self.overloads(target, "subsasgn") {
            return self.call_subsasgn(target, steps, lone(put)?, span);
        }
        match (step, &mut *target, rest) {
            (Step::Field(field), Value::Struct(structure), _) => {
                let all = 0..structure.numel();
                self.store_in_field(Rc::make_mut(structure), all, field, rest, put, span)
            }
            (Step::Brace(args), Value::Cell(cell), _)
                if let Some(at) = scalar_position(cell.shape(), args) =>
            {
                self.store(&mut unique(cell)?[at], rest, put, span)
            }
            (Step::Paren(args), Value::Struct(structure), [Step::Field(field), rest @ ..])
                if let Some(at) = scalar_position(structure.shape(), args) =>
            {
                self.store_in_field(Rc::make_mut(structure), at..at + 1, field, rest, put, span)
            }
            (Step::Paren(args), Value::Map(map), _) if args.len() == 1 => {
                let value = match map.get(&args[0]) {
                    Ok(mut existing) if !rest.is_empty() => {
                        self.store(&mut existing, rest, put, span).map(|()| existing)
                    }
                    _ => self.build(rest, put, span),
                };
                map.insert(&args[0], value?)
            }
            (Step::Field(_), Value::Map(_), _) => bail!("containers.Map: properties are read-only"),
            (_, Value::Map(_), _) => {
                bail!("containers.Map: only '()' indexing with exactly one key is supported")
            }
            (Step::Field(field), Value::Object(object), _) => {
                self.store_in_property(object, &field.name, rest, put, span)
            }
            (Step::Paren(args), _, []) => match put {
                Put::Delete => ops::delete(target, args),
                put => self.assign_part(target, args, lone(put)?, span),
            },
            (Step::Brace(args), Value::Cell(_), _) => {
                self.store_in_cells(target, args, rest, put, span)
            }
            (
                Step::Paren(args),
                Value::Struct(_) | Value::Cell(_) | Value::Object(_) | Value::Objects(_),
                _,
            ) => self.store_in_part(target, args, rest, put, span),
            _ => self.store_in_other(target, steps, put, span),
        }
    }

    /// Into a field of the elements in `places`.
    fn store_in_field(
        &mut self,
        structure: &mut Struct,
        places: std::ops::Range<usize>,
        field: &Field,
        rest: &[Step],
        put: Put,
        span: Span,
    ) -> Result<()> {
        let values = match (put, field.position_in(structure)) {
            (Put::List(values), _) if rest.is_empty() && values.len() == places.len() => values,
            _ if places.len() != 1 => return Err(not_one_element()),
            (put, Some(position)) => {
                return self.store(
                    &mut structure.records_mut()[places.start][position],
                    rest,
                    put,
                    span,
                );
            }
            (put, None) => vec![self.build(rest, put, span)?],
        };
        let position = structure.add_field(&field.name);
        places.zip(values).for_each(|(at, value)| structure.records_mut()[at][position] = value);
        Ok(())
    }

    /// `cell{args}<rest> = put`, where `args` is not one element that exists.
    fn store_in_cells(
        &mut self,
        cell: &mut Value,
        args: &[Value],
        rest: &[Step],
        put: Put,
        span: Span,
    ) -> Result<()> {
        let lens: SmallVec<[usize; 4]> =
            Index::list(&cell.shape(), args)?.iter().map(Index::len).collect();
        let shape = Shape::new(&lens);
        let contents = match put {
            Put::List(values) if rest.is_empty() && values.len() == shape.numel() => values,
            _ if shape.numel() > 1 || (shape.numel() == 0 && !cell.is_empty()) => {
                return Err(not_one_element());
            }
            put if rest.is_empty() => vec![lone(put)?],
            put => {
                match ops::index(cell, args).ok().and_then(|part| part.as_cell()?.first().cloned())
                {
                    Some(mut existing) => {
                        self.store(&mut existing, rest, put, span).map(|()| vec![existing])?
                    }
                    None => vec![self.build(rest, put, span)?],
                }
            }
        };
        let shape = if contents.len() == 1 { Shape::SCALAR } else { shape };
        ops::assign(cell, args, Array::new(shape, contents).into())
    }

    /// `target(args)<rest> = put`: changes a copy of the part, and assigns it back.
    fn store_in_part(
        &mut self,
        target: &mut Value,
        args: &[Value],
        rest: &[Step],
        put: Put,
        span: Span,
    ) -> Result<()> {
        let indices = Index::list(&target.shape(), args)?;
        let mut part = match (ops::index(target, args), &*target) {
            (Ok(part), _) => part,
            (Err(_), Value::Struct(structure)) if indices.iter().all(|index| index.len() == 1) => {
                Struct::from_records(
                    structure.fields().clone(),
                    Array::scalar(structure.blank_record()),
                )
                .into()
            }
            (Err(_), Value::Struct(structure)) => {
                // Some of the elements may exist, so the array must grow before the part is taken.
                let mut grown = Value::from(Struct::from_records(
                    structure.fields().clone(),
                    Array::scalar(structure.blank_record()),
                ));
                let last: Values = indices.iter().map(|index| index.extent().into()).collect();
                let blank = std::mem::replace(&mut grown, target.clone());
                ops::assign(&mut grown, &last, blank)?;
                ops::index(&grown, args)?
            }
            (Err(_), Value::Object(_) | Value::Objects(_))
                if indices.iter().all(|index| index.len() == 1) =>
            {
                self.default_object(target, span)?
            }
            (Err(_), Value::Cell(_)) if target.is_empty() => Value::empty(),
            (Err(error), _) => return Err(error),
        };
        self.store(&mut part, rest, put, span)?;
        match (&mut *target, &part) {
            (Value::Struct(whole), Value::Struct(part))
                if part.fields().len() > whole.fields().len() =>
            {
                part.fields().iter().for_each(|name| _ = Rc::make_mut(whole).add_field(name));
            }
            (Value::Cell(cell), Value::Struct(_)) if cell.is_empty() => *target = Value::empty(),
            _ => {}
        }
        self.assign_part(target, args, part, span)
    }

    /// An empty value becomes the container that the subscripts ask for.
    fn store_in_other(
        &mut self,
        target: &mut Value,
        steps: &[Step],
        put: Put,
        span: Span,
    ) -> Result<()> {
        let mut container = match steps {
            [Step::Field(field), rest @ ..]
                if target.as_f64().is_some() && self.is_graphics_handle(target, span) =>
            {
                let handle = target.clone();
                let name = Value::from(&*field.name);
                let mut value = Value::empty();
                if !rest.is_empty() {
                    value =
                        self.call_builtin_for_value("get", &[handle.clone(), name.clone()], span)?;
                }
                self.store(&mut value, rest, put, span)?;
                return self.call_builtin("set", &[handle, name, value], 0, span).map(drop);
            }
            [Step::Paren(args), rest @ ..]
                if let Ok(mut part) = ops::index(target, args)
                    && self.is_graphics_handle(&part, span) =>
            {
                return self.store(&mut part, rest, put, span);
            }
            [Step::Paren(_), ..] if !target.is_empty() => {
                bail!("in indexed assignment of {}, last lhs index must be ()", target.type_name())
            }
            [Step::Field(_), ..] if target.numel() > 1 && target.is_arithmetic() => {
                return Err(not_one_element());
            }
            [step, ..] if !target.is_empty() || target.class() == Class::Struct => {
                return Err(not_indexable(target, step));
            }
            [Step::Field(_), ..] => Struct::default().into(),
            [Step::Paren(_), Step::Field(_), ..] => {
                Struct::from_records(Rc::default(), Array::default()).into()
            }
            [Step::Paren(_), Step::Paren(_), ..] => {
                bail!("()(): invalid use of a multi-level index in an assignment")
            }
            _ => Value::zeros(Shape::EMPTY, Class::Cell)?,
        };
        self.store(&mut container, steps, put, span)?;
        *target = container;
        Ok(())
    }
}

fn lone(put: Put) -> Result<Value> {
    match put {
        Put::Value(value) => Ok(value),
        Put::Delete => Ok(Value::empty()),
        Put::List(_) => Err(not_one_element()),
    }
}

#[cold]
fn not_one_element() -> Error {
    err!(
        "invalid dot name structure assignment because the structure array is empty.  Specify a \
         subscript on the structure array to resolve."
    )
    .with_hint(
        "the left side must name exactly one element of a struct or cell array; for several, use \
         [...] = deal (...)",
    )
}
