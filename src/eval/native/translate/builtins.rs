//! Calls of builtins: the commonest as plain instructions, and other pure ones through the library
//! itself.

use super::arithmetic::{matrix, short_shape};
use super::{Attempt, Operand, Translator, Unit, Unsupported};
use crate::eval::intrinsic::Intrinsic;
use crate::eval::native::ir::{self, Kind, Reg, Unary};
use crate::eval::native::runtime::{self, Argument, BuiltinCall};
use crate::eval::native::types::{SHORT, Type, array, is_native};
use crate::ops::elementary::Mapper;
use crate::ops::pairing::Pairing;
use crate::syntax::ast::BinaryOp;
use crate::value::Class;

/// Builtins without side effects, not even a warning, that give a truth value for any arguments.
const TESTS: &str = "isempty isequal strcmp strcmpi strncmp isfield ischar isnumeric islogical \
                     iscell isstruct isreal isscalar isvector isrow iscolumn issorted isKey";
/// Those that give one for scalars, or for a vector.
const SCALAR_TESTS: &str =
    "isprime isspace isdigit isletter isalpha isupper islower xor ismember isnan isinf isfinite";
const VECTOR_TESTS: &str = "any all";
/// Those that give a number for scalars, for a vector, or for any arguments.
const SCALAR_FUNCTIONS: &str = "bitand bitor bitxor bitshift bitget gcd lcm factorial gamma \
                                gammaln erf erfc power angle arg nthroot cbrt log1p expm1 sind \
                                cosd tand atand atan2d deg2rad rad2deg real imag idivide min max \
                                mod rem abs round floor ceil fix realmax realmin";
const VECTOR_FUNCTIONS: &str = "sum prod mean median min max sumsq std var dot";
const MEASURES: &str = "norm nnz numel length ndims rows columns trace";
/// Those that have instructions for two whole numbers.
const OF_WHOLE_NUMBERS: &str = "bitand bitor bitxor bitshift gcd";

fn lists(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|known| known == name)
}

impl Translator<'_> {
    pub(super) fn builtin(
        &mut self,
        name: &'static str,
        args: &[Operand],
        outputs: usize,
    ) -> Attempt<Vec<Operand>> {
        if let ("size", [operand], 2) = (name, args, outputs) {
            return Ok(self
                .dimensions(operand)?
                .map(|len| Operand::Scalar(Class::Double, len))
                .to_vec());
        }
        if name == "deal" && outputs == args.len() && args.iter().all(Operand::is_number) {
            return Ok(args.to_vec());
        }
        if let ("min" | "max", [vector], 2) = (name, args, outputs) {
            return self.extreme(name == "max", vector);
        }
        if outputs != 1 {
            return Err(Unsupported);
        }
        if args.iter().any(|arg| matches!(arg, Operand::Complex(_))) && !lists(TESTS, name) {
            return self.of_complex(name, args).map(|result| vec![result]);
        }
        let mark = self.program.insts.len();
        self.inline_builtin(name, args).map(|result| vec![result]).or_else(|Unsupported| {
            self.program.truncate(mark);
            Ok(vec![self.library_call(name, args)?])
        })
    }

    fn inline_builtin(&mut self, name: &'static str, args: &[Operand]) -> Attempt<Operand> {
        let double = |x| Operand::Scalar(Class::Double, x);
        let intrinsic = Intrinsic::of(name).filter(|intrinsic| intrinsic.arity() == args.len());
        Ok(match (intrinsic, name, args, &self.unit) {
            (Some(Intrinsic::Constant(x)), ..) => double(self.program.number(x)),
            (Some(Intrinsic::Truth(flag)), ..) => {
                Operand::Scalar(Class::Logical, self.program.flag(flag))
            }
            (Some(Intrinsic::Map(mapper)), _, &[Operand::Scalar(class, x)], _)
                if !class.is_integer() =>
            {
                double(self.map(mapper, x)?)
            }
            (Some(Intrinsic::Map(Mapper::Abs)), _, &[Operand::Scalar(class, x)], _) => {
                let magnitude = self.map(Mapper::Abs, x)?;
                Operand::Scalar(class, self.saturated(class, magnitude))
            }
            (Some(Intrinsic::Map(mapper)), _, [long], _) if short_shape(long).is_none() => {
                self.map_each(Some(mapper), long)?
            }
            (Some(Intrinsic::Map(mapper)), _, [short], _) => {
                self.map_short(short, |translator, x| translator.map(mapper, x))?
            }
            (
                Some(Intrinsic::Pair(pairing)),
                _,
                &[Operand::Scalar(Class::Double, x), Operand::Scalar(Class::Double, y)],
                _,
            ) => double(self.of_two(pairing, x, y)),
            (
                Some(Intrinsic::Pair(pick)),
                "min" | "max" | "mod" | "rem",
                &[Operand::Scalar(a, x), Operand::Scalar(b, y)],
                _,
            ) if let Some(class) =
                Class::of_arithmetic(a, b).filter(|class| class.is_integer()) =>
            {
                let [x, y] = [(a, x), (b, y)].map(|(from, x)| {
                    if from == class || matches!(name, "min" | "max") {
                        x
                    } else {
                        self.saturated(class, x)
                    }
                });
                let picked = self.of_two(pick, x, y);
                Operand::Scalar(class, self.saturated(class, picked))
            }
            (_, _, &[Operand::Scalar(a, x), Operand::Scalar(b, y)], _)
                if lists(OF_WHOLE_NUMBERS, name) =>
            {
                self.of_whole_numbers(name, (a, x), (b, y))?
            }
            (_, "char", &[Operand::Scalar(Class::Double | Class::Char, code)], _) => {
                Operand::Scalar(Class::Char, self.natural(code, u8::MAX.into())?)
            }
            (_, "any" | "all", [short], _)
                if short_shape(short).is_some_and(|(rows, cols)| rows.min(cols) == 1) =>
            {
                let op = if name == "any" { BinaryOp::Or } else { BinaryOp::And };
                let elements = self.short(short)?.2;
                let first = self.truth(Class::Double, elements[0])?;
                let joined = |so_far, &x| {
                    self.truth(Class::Double, x).map(|flag| self.program.binary(op, so_far, flag))
                };
                Operand::Scalar(Class::Logical, elements[1..].iter().try_fold(first, joined)?)
            }
            (_, "nargin", [], Unit::Function(_, compiled)) => {
                double(self.program.number(compiled.signature.arguments.len() as f64))
            }
            (_, "nargout", [], Unit::Function(_, compiled)) => {
                double(self.program.number(compiled.signature.outputs as f64))
            }
            (
                _,
                "numel" | "length" | "isempty" | "rows" | "columns" | "size",
                [operand, rest @ ..],
                _,
            ) => self.measure(name, operand, rest)?,
            (_, "isnan" | "isinf" | "isfinite", &[Operand::Scalar(_, x)], _) => {
                let x = self.number(x);
                let magnitude = self.program.unary(Unary::Abs, x);
                Operand::Scalar(
                    Class::Logical,
                    match name {
                        "isnan" => self.program.binary(BinaryOp::Ne, x, x),
                        "isinf" => self.program.with(BinaryOp::Eq, magnitude, f64::INFINITY),
                        _ => self.program.with(BinaryOp::Lt, magnitude, f64::INFINITY),
                    },
                )
            }
            (_, "rand" | "randn", ..) => self.draw(name, args)?,
            (_, "i" | "j" | "I" | "J" | "complex", ..) => self.made_complex(name, args)?,
            (_, "zeros" | "ones", ..) => {
                self.filled(if name == "ones" { 1.0 } else { 0.0 }, args)?
            }
            (_, "sum", [short], _) if short_shape(short).is_some() => {
                let (rows, cols, elements) = self.short(short)?;
                let zero = self.program.number(0.0);
                let total = |lane: &[Reg]| {
                    lane.iter().fold(zero, |sum, &x| self.program.binary(BinaryOp::Add, sum, x))
                };
                let totals: Vec<Reg> =
                    elements.chunks(if rows == 1 { cols } else { rows }).map(total).collect();
                matrix(1, totals.len(), totals)
            }
            (_, "min" | "max", [short], _)
                if short_shape(short).is_some_and(|(rows, cols)| rows.min(cols) == 1) =>
            {
                let pick = Pairing::from_name(name).ok_or(Unsupported)?;
                let elements = self.short(short)?.2;
                double(
                    elements[1..].iter().fold(elements[0], |best, &x| self.of_two(pick, best, x)),
                )
            }
            (_, "norm" | "sum", [vector], _) => {
                let function = if name == "sum" { runtime::sum as _ } else { runtime::norm as _ };
                let slice = self.slice(vector)?;
                double(self.program.call(
                    function,
                    &[slice.data, slice.stride, slice.len],
                    Kind::Number,
                ))
            }
            (_, "logical", &[Operand::Scalar(class, x)], _) if class != Class::Char => {
                Operand::Scalar(Class::Logical, self.truth(class, x)?)
            }
            (_, _, &[Operand::Scalar(_, x)], _)
                if let Some(class) =
                    Class::from_name(name).filter(|&to| is_native(to) && to.is_numeric()) =>
            {
                let x = if self.program.kind(x) == Kind::Flag { self.number(x) } else { x };
                Operand::Scalar(class, self.saturated(class, x))
            }
            _ => return Err(Unsupported),
        })
    }

    fn map(&mut self, mapper: Mapper, x: Reg) -> Attempt<Reg> {
        let x = self.number(x);
        let (low, high) = mapper.domain();
        for (op, bound) in [(BinaryOp::Lt, low), (BinaryOp::Gt, high)]
            .into_iter()
            .filter(|(_, bound)| bound.is_finite())
        {
            let is_outside = self.program.with(op, x, bound);
            self.guard_not(is_outside)?;
        }
        let op = match mapper {
            Mapper::Abs => Unary::Abs,
            Mapper::Sqrt => Unary::Sqrt,
            Mapper::Floor => Unary::Floor,
            Mapper::Ceil => Unary::Ceil,
            Mapper::Fix => Unary::Trunc,
            _ => {
                let mapper = self.retain(mapper);
                return Ok(self.program.call(runtime::map as _, &[mapper, x], Kind::Number));
            }
        };
        Ok(self.program.unary(op, x))
    }

    fn of_two(&mut self, pairing: Pairing, x: Reg, y: Reg) -> Reg {
        let x = self.number(x);
        let y = self.number(y);
        if let Pairing::Min | Pairing::Max = pairing {
            let is_first = self.program.binary(
                if pairing == Pairing::Min { BinaryOp::Le } else { BinaryOp::Ge },
                x,
                y,
            );
            let lacks_second = self.program.binary(BinaryOp::Ne, y, y);
            let takes_first = self.program.binary(BinaryOp::Or, is_first, lacks_second);
            return self.program.select(takes_first, x, y);
        }
        let result = self.program.var(Kind::Number);
        let [plain, general, done] = [(); 3].map(|()| self.program.label());
        if let Pairing::Mod | Pairing::Rem = pairing {
            // A whole, positive divisor needs none of the care that a fraction does.
            let whole_part = self.program.unary(Unary::Floor, y);
            let is_positive = self.program.with(BinaryOp::Gt, y, 0.0);
            let is_whole = self.program.binary(BinaryOp::Eq, whole_part, y);
            let mut is_plain = match self.program.constant(y) {
                Some(y) => self.program.flag(y > 0.0 && y.floor() == y),
                None => self.program.binary(BinaryOp::And, is_whole, is_positive),
            };
            if pairing == Pairing::Rem {
                let agrees_with_mod = self.program.with(BinaryOp::Gt, x, 0.0);
                is_plain = self.program.binary(BinaryOp::And, is_plain, agrees_with_mod);
            }
            self.program.branch(is_plain, plain, general);
            self.program.place(plain);
            let quotient = self.program.binary(BinaryOp::Div, x, y);
            let times = self.program.unary(Unary::Floor, quotient);
            let multiple = self.program.binary(BinaryOp::Mul, y, times);
            let rest = self.program.binary(BinaryOp::Sub, x, multiple);
            let rest = self.program.unary(Unary::Abs, rest);
            self.program.write(result, rest);
            self.program.jump(done);
            self.program.place(general);
        }
        let function = self.retain(pairing);
        let value = self.program.call(runtime::of_two as _, &[function, x, y], Kind::Number);
        self.program.write(result, value);
        self.program.place(done);
        self.program.read(result)
    }

    /// The rows and the columns of an operand, which is guarded to have no further dimensions.
    fn dimensions(&mut self, operand: &Operand) -> Attempt<[Reg; 2]> {
        Ok(match *operand {
            Operand::Scalar(..) | Operand::Complex(_) => [self.program.word(1); 2],
            Operand::Short { rows, cols, .. } => [self.program.word(rows), self.program.word(cols)],
            Operand::Slice(slice) if slice.is_row => [self.program.word(1), slice.len],
            Operand::Slice(slice) => [slice.len, self.program.word(1)],
            Operand::Stored(Type::Array { .. }, address) => {
                self.guard_present(address)?;
                self.guard_matrix(address)?;
                [self.describe(address, array::ROWS), self.describe(address, array::COLS)]
            }
            Operand::Stored(..) => return Err(Unsupported),
        })
    }

    fn measure(&mut self, name: &str, operand: &Operand, rest: &[Operand]) -> Attempt<Operand> {
        let dim = if let &[Operand::Scalar(Class::Double, dim)] = rest {
            self.program.constant(dim)
        } else {
            None
        };
        let word = match (name, rest.len(), dim) {
            ("numel" | "isempty", 0, _) => array::LEN,
            ("rows", 0, _) | ("size", 1, Some(1.0)) => array::ROWS,
            ("columns", 0, _) | ("size", 1, Some(2.0)) => array::SECOND_DIM,
            ("length" | "size", 0, _) => array::COLS,
            _ => return Err(Unsupported),
        };
        let count = match operand {
            &Operand::Stored(Type::Array { .. }, address) if word != array::COLS => {
                self.guard_present(address).map(|()| self.describe(address, word))?
            }
            _ => {
                let [rows, cols] = self.dimensions(operand)?;
                let len = self.program.binary(BinaryOp::Mul, rows, cols);
                let is_tall = self.program.binary(BinaryOp::Gt, rows, cols);
                match word {
                    array::LEN => len,
                    array::ROWS => rows,
                    array::SECOND_DIM => cols,
                    _ if name == "size" => {
                        return Ok(matrix(1, 2, vec![self.number(rows), self.number(cols)]));
                    }
                    _ => {
                        let longest = self.program.select(is_tall, rows, cols);
                        let is_empty = self.program.with(BinaryOp::Eq, len, 0.0);
                        self.program.select(is_empty, len, longest)
                    }
                }
            }
        };
        Ok(if name == "isempty" {
            Operand::Scalar(Class::Logical, self.program.with(BinaryOp::Eq, count, 0.0))
        } else {
            Operand::Scalar(Class::Double, count)
        })
    }

    pub(super) fn short_size(&self, len: Reg) -> Option<usize> {
        (1..=SHORT).find(|&short| self.program.constant(len) == Some(short as f64))
    }

    /// `zeros` or `ones` of a short size that is known, or of a vector.
    fn filled(&mut self, x: f64, args: &[Operand]) -> Attempt<Operand> {
        let [rows, cols] = match args {
            &[Operand::Scalar(Class::Double, n)] => [n, n],
            &[Operand::Scalar(Class::Double, rows), Operand::Scalar(Class::Double, cols)] => {
                [rows, cols]
            }
            [Operand::Short { rows: 1, cols: 2, elements }] => [elements[0], elements[1]],
            _ => return Err(Unsupported),
        };
        match (self.short_size(rows), self.short_size(cols)) {
            (Some(rows), Some(cols)) if rows * cols <= SHORT => {
                Ok(matrix(rows, cols, vec![self.program.number(x); rows * cols]))
            }
            (Some(1), _) => self.repeated(x, cols, true),
            (_, Some(1)) => self.repeated(x, rows, false),
            _ => Err(Unsupported),
        }
    }

    /// The class of the scalar that the builtin is expected to give for such arguments.
    fn expected_class(name: &str, args: &[Operand]) -> Option<Class> {
        let scalar_class = |arg: &Operand| match arg {
            Operand::Scalar(class, _) => Some(*class),
            Operand::Complex(_) => Some(Class::Double),
            _ => None,
        };
        let is_vector = |arg: &Operand| match arg {
            Operand::Short { rows, cols, .. } => rows.min(cols) == &1,
            Operand::Stored(Type::Array { class, rows, cols, .. }, _) => {
                !class.is_integer() && (*rows == Some(1) || *cols == Some(1))
            }
            other => matches!(other, Operand::Slice(_)),
        };
        let scalars = args.iter().try_fold(Class::Double, |so_far, arg| {
            Class::of_arithmetic(so_far, scalar_class(arg)?)
        });
        let vectors = args.len() == 1 + usize::from(name == "dot") && args.iter().all(is_vector);
        let is_membership = name == "ismember" && args.first().and_then(scalar_class).is_some();
        if lists(TESTS, name)
            || is_membership
            || (lists(SCALAR_TESTS, name) && scalars.is_some())
            || (lists(VECTOR_TESTS, name) && vectors)
        {
            Some(Class::Logical)
        } else if lists(MEASURES, name)
            || (lists(VECTOR_FUNCTIONS, name) && vectors)
            || (name == "size" && args.len() == 2)
        {
            Some(Class::Double)
        } else {
            scalars.filter(|_| lists(SCALAR_FUNCTIONS, name))
        }
    }

    pub(super) fn library_call(
        &mut self,
        name: &'static str,
        args: &[Operand],
    ) -> Attempt<Operand> {
        let result = match (name, args) {
            (
                "randi",
                [Operand::Scalar(Class::Double, _) | Operand::Short { rows: 1, cols: 2, .. }],
            ) => self.note_draw().map(|()| Class::Double)?,
            _ => Self::expected_class(name, args).ok_or(Unsupported)?,
        };
        let argument = |arg: &Operand| match (arg, arg.passed_type()) {
            (Operand::Slice(slice), _) => Ok((Argument::Slice { is_row: slice.is_row }, 3)),
            (_, Ok(Type::Function(..)) | Err(_)) => Err(Unsupported),
            (_, Ok(of_type)) => Ok((Argument::Typed(of_type.clone()), of_type.words())),
        };
        let (arguments, sizes): (Vec<_>, Vec<usize>) =
            args.iter().map(argument).collect::<Attempt<_>>()?;
        let builtin = self.evaluator.registry.find(name).ok_or(Unsupported)?.1;
        let words = 1 + sizes.iter().sum::<usize>();
        let state = self.program.scratch(words);
        let mut offset = 1;
        for (arg, size) in args.iter().zip(sizes) {
            self.pass(arg, state.plus(offset));
            offset += size;
        }
        let call = self.retain(BuiltinCall { name, builtin, arguments, result, words });
        let succeeded = self.program.call(
            runtime::call_builtin as _,
            &[self.activation, call, state.base],
            Kind::Flag,
        );
        self.guard(succeeded)?;
        self.has_called = true;
        Ok(Operand::Scalar(result, self.program.load(ir::Unit::NUMBER, state)))
    }
}
