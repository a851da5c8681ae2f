//! Reading through a chain of subscripts, such as `s(2).items{end}(1:3)`.

use std::borrow::Cow;

use super::Evaluator;
use super::code::Callee;
use super::frame::Wanted;
use super::operator::is_object;
use super::tree::{Arguments, Chain, Field, Head, Subscript, Symbol};
use crate::error::{Error, Result, Span, bail, err};
use crate::ops::{self, scalar_position};
use crate::value::{Array, Class, Function, Map, Name, Struct, Value, Values};

/// A subscript whose arguments have been evaluated.
#[derive(Clone)]
pub enum Step<'a> {
    Paren(Values),
    Brace(Values),
    Field(Cow<'a, Field>),
}

/// The subscripts that are still to be applied.
#[derive(Clone, Copy)]
pub enum Path<'a> {
    Written(&'a [Subscript]),
    /// A lone `(...)`.
    Parens(&'a Arguments),
    Evaluated(&'a [Step<'a>]),
}

impl Path<'_> {
    pub const EMPTY: Self = Self::Written(&[]);

    pub fn is_empty(self) -> bool {
        matches!(self, Self::Written([]) | Self::Evaluated([]))
    }

    pub fn starts_with_parens(self) -> bool {
        matches!(
            self,
            Self::Parens(_)
                | Self::Written([Subscript::Paren(_), ..])
                | Self::Evaluated([Step::Paren(_), ..])
        )
    }

    fn starts_with_field(self) -> bool {
        matches!(
            self,
            Self::Written([Subscript::Field(_) | Subscript::DynamicField(_), ..])
                | Self::Evaluated([Step::Field(_), ..])
        )
    }
}

impl Step<'_> {
    pub fn symbol(&self) -> char {
        match self {
            Self::Paren(_) => '(',
            Self::Brace(_) => '{',
            Self::Field(_) => '.',
        }
    }
}

impl Evaluator {
    pub(super) fn chain(
        &mut self,
        chain: &Chain,
        wanted: Wanted,
        span: Span,
        out: &mut Values,
    ) -> Result<()> {
        let path = Path::Written(&chain.subscripts);
        match &chain.head {
            Head::Expr(expr) => {
                let value = self.value(expr)?;
                self.walk(value, path, wanted, span, out)
            }
            Head::Name(slot, symbol) => match self.frame.get(*slot) {
                Some(value) => self
                    .walk(value, path, wanted, span, out)
                    .map_err(|error| self.name_index_error(error, &symbol.name)),
                None => self.call_chain(symbol, &chain.subscripts, wanted, span, out),
            },
        }
    }

    /// A chain that starts with a function, a package or a class.
    fn call_chain(
        &mut self,
        symbol: &Symbol,
        mut rest: &[Subscript],
        wanted: Wanted,
        span: Span,
        out: &mut Values,
    ) -> Result<()> {
        let mut name = symbol.name.clone();
        let mut callee = self.callee(symbol)?;
        while let (None, [Subscript::Field(member), after @ ..]) = (&callee, rest) {
            name = format!("{name}.{}", member.name).into();
            (callee, rest) = (self.lookup(&name)?, after);
        }
        if let (Some(Callee::Class(class)), [Subscript::Field(member), after @ ..]) =
            (&callee, rest)
        {
            return self.static_member(
                class,
                &member.name,
                Path::Written(after),
                wanted,
                span,
                out,
            );
        }
        if callee.is_none() && name != symbol.name {
            return Err(self.undefined_member(&symbol.name, &name, span));
        }
        self.call_along(
            Path::Written(rest),
            Values::new(),
            wanted,
            span,
            out,
            &mut |evaluator, args, wanted, out| {
                evaluator.dispatch(&name, callee.as_ref(), args, wanted, span, out)
            },
        )
    }

    /// Makes a call with `args` and the arguments at the start of `path`, and applies the rest of
    /// it to the result.
    pub(super) fn call_along(
        &mut self,
        mut path: Path,
        mut args: Values,
        wanted: Wanted,
        span: Span,
        out: &mut Values,
        call: &mut dyn FnMut(&mut Self, &mut Values, Wanted, &mut Values) -> Result<()>,
    ) -> Result<()> {
        if path.starts_with_parens()
            && let Some(Step::Paren(more)) = self.next_step(&mut path, None)?
        {
            args.extend(more);
        }
        if path.is_empty() {
            return call(self, &mut args, wanted, out);
        }
        let mut results = Values::new();
        call(self, &mut args, Wanted::ONE, &mut results)?;
        let result = results.pop().ok_or_else(|| err!("indexing undefined value"))?;
        self.walk(result, path, wanted, span, out)
    }

    /// Takes the first subscript off `path`. An `end` in it refers to `base`.
    #[inline]
    pub(super) fn next_step<'a>(
        &mut self,
        path: &mut Path<'a>,
        base: Option<&Value>,
    ) -> Result<Option<Step<'a>>> {
        let mut evaluated = |arguments| {
            let mut args = Values::new();
            self.arguments(arguments, base, &mut args).map(|()| args)
        };
        Ok(match path {
            Path::Evaluated(steps) => steps.split_off_first().cloned(),
            &mut Path::Parens(arguments) => {
                *path = Path::EMPTY;
                Some(Step::Paren(evaluated(arguments)?))
            }
            Path::Written(subscripts) => match subscripts.split_off_first() {
                None => None,
                Some(Subscript::Paren(arguments)) => Some(Step::Paren(evaluated(arguments)?)),
                Some(Subscript::Brace(arguments)) => Some(Step::Brace(evaluated(arguments)?)),
                Some(Subscript::Field(field)) => Some(Step::Field(Cow::Borrowed(field))),
                Some(Subscript::DynamicField(name)) => match self.value(name)?.as_str() {
                    Some(name) => Some(Step::Field(Cow::Owned(Field::new(Name::from(name))))),
                    None => bail!("dynamic structure field names must be strings"),
                },
            },
        })
    }

    /// Applies `path` to `value`, and appends what that gives.
    pub(super) fn walk(
        &mut self,
        mut value: Value,
        mut path: Path,
        wanted: Wanted,
        span: Span,
        out: &mut Values,
    ) -> Result<()> {
        loop {
            if let (Value::Function(function), true) = (&value, path.starts_with_parens()) {
                return self.call_along(
                    path,
                    Values::new(),
                    wanted,
                    span,
                    out,
                    &mut |evaluator, args, wanted, out| {
                        evaluator.call_handle(function, args, wanted, span, out)
                    },
                );
            }
            if is_object(&value) && !path.is_empty() && self.overloads(&value, "subsref") {
                return self.call_subsref(value, path, wanted, span, out);
            }
            let Some(step) = self.next_step(&mut path, Some(&value))? else {
                out.push(value);
                return Ok(());
            };
            value = match (&step, &value) {
                (Step::Field(field), Value::Struct(structure)) if structure.numel() == 1 => {
                    member(structure, 0, field)?
                }
                (Step::Paren(args), Value::Struct(structure))
                    if path.starts_with_field()
                        && let Some(at) = scalar_position(structure.shape(), args) =>
                {
                    match self.next_step(&mut path, None)? {
                        Some(Step::Field(field)) => member(structure, at, &field)?,
                        _ => structure.element(at).into(),
                    }
                }
                (Step::Brace(args), Value::Cell(cell))
                    if let Some(at) = scalar_position(cell.shape(), args) =>
                {
                    cell[at].clone()
                }
                (Step::Brace(_), Value::Cell(_))
                | (Step::Field(_), Value::Struct(_) | Value::Objects(_)) => {
                    let mut list = self.list(&value, &step, span)?;
                    match list.len() {
                        _ if path.is_empty() => {
                            out.extend(list);
                            return Ok(());
                        }
                        0 => bail!("indexing undefined value"),
                        1 => list.swap_remove(0),
                        _ => bail!("a cs-list cannot be further indexed"),
                    }
                }
                (Step::Field(field), Value::Object(object)) => {
                    return self.member_of_object(object, &field.name, path, wanted, span, out);
                }
                (_, Value::Map(map)) => match read_map(map, &step)? {
                    Ok(found) => found,
                    Err(method) => {
                        let method = Function::named(method);
                        return self.call_along(
                            path,
                            Values::from_iter([value]),
                            wanted,
                            span,
                            out,
                            &mut |evaluator, args, wanted, out| {
                                evaluator.call_handle(&method, args, wanted, span, out)
                            },
                        );
                    }
                },
                (Step::Paren(args), _) => self.index_array(&value, args, span)?,
                (Step::Field(field), Value::Num(_)) if self.is_graphics_handle(&value, span) => {
                    self.call_builtin_for_value("get", &[value, (*field.name).into()], span)?
                }
                _ => return Err(not_indexable(&value, &step)),
            };
        }
    }

    /// The comma-separated list of `cell{...}` or `array.field`.
    fn list(&mut self, value: &Value, step: &Step, span: Span) -> Result<Vec<Value>> {
        match (step, value) {
            (Step::Field(field), Value::Struct(structure)) => {
                let position =
                    field.position_in(structure).ok_or_else(|| no_member(structure, field))?;
                Ok(structure.records().map(|record| record[position].clone())?.into_vec())
            }
            (Step::Field(field), Value::Objects(objects)) => {
                let property = |object: &Value| match object {
                    Value::Object(object) => self.property(object, &field.name, span),
                    other => Err(not_indexable(other, step)),
                };
                objects.iter().map(property).collect()
            }
            (Step::Brace(args), _) => {
                Ok(ops::index(value, args)?.as_cell().map(|cell| cell.to_vec()).unwrap_or_default())
            }
            _ => Err(not_indexable(value, step)),
        }
    }

    /// A figure's parts are doubles, whose properties read and write as fields.
    pub(super) fn is_graphics_handle(&mut self, value: &Value, span: Span) -> bool {
        matches!(
            self.call_builtin_for_value("ishghandle", std::slice::from_ref(value), span),
            Ok(Value::Bool(true))
        )
    }
}

#[inline]
fn member(structure: &Struct, at: usize, field: &Field) -> Result<Value> {
    let position = field.position_in(structure).ok_or_else(|| no_member(structure, field))?;
    Ok(structure.records()[at][position].clone())
}

#[cold]
fn no_member(structure: &Struct, field: &Field) -> Error {
    let error = err!("structure has no member '{}'", field.name).with_id("Octave:invalid-indexing");
    super::hints::with_nearest(error, &field.name, structure.fields().iter().map(|name| &**name))
}

/// A value or a property of a map, or else the name of the builtin that is the method asked for.
fn read_map(map: &Map, step: &Step) -> Result<Result<Value, Name>> {
    Ok(Ok(match step {
        Step::Paren(args) if args.len() == 1 => map.get(&args[0])?,
        Step::Paren(_) => bail!("containers.Map: exactly one key is needed"),
        Step::Brace(_) => bail!("containers.Map: only '()' indexing is supported"),
        Step::Field(field) => match &*field.name {
            "Count" => Value::from_integers(&Array::scalar(map.len() as i128), Class::Uint64)?,
            "KeyType" => map.key_class.name().into(),
            "ValueType" => map.value_type_name().into(),
            "keys" | "values" | "isKey" | "remove" | "length" | "numel" | "isobject" => {
                return Ok(Err(field.name.clone()));
            }
            name => bail!("containers.Map: unknown property '{name}'"),
        },
    }))
}

#[cold]
pub(super) fn not_indexable(value: &Value, step: &Step) -> Error {
    let name = if value.class() == Class::Struct { "struct".into() } else { value.type_name() };
    let error = err!("{name} cannot be indexed with {}", step.symbol());
    match (step, value) {
        (Step::Brace(_), _) => {
            error.with_hint("braces reach into a cell array; anything else takes parentheses")
        }
        (Step::Field(_), Value::Cell(_)) => {
            error.with_hint("take the struct out of the cell with braces first, as in c{1}.name")
        }
        _ => error,
    }
}
