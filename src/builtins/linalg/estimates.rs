//! The 1-norm and its condition number, for matrices and for functions that stand for them.

use crate::builtins::support::given;
use crate::limits::check_interrupt;
use crate::ops;
use crate::runtime::prelude::*;
use crate::syntax::ast::{BinaryOp, UnaryOp};

/// Up to this order, every column is computed and the norm is exact.
const SMALL: usize = 200;

enum Operator<'a> {
    Matrix(&'a Value),
    Inverse(&'a Value),
    /// A function of a flag and a matrix, and its further arguments.
    Function(&'a Value, &'a [Value]),
}

/// The column with the largest 1-norm that was found.
struct Peak {
    norm: f64,
    position: usize,
    column: Value,
    /// The number of steps, and of products with the operator.
    work: [usize; 2],
}

fn unit_vector(n: usize, position: usize) -> Result<Value> {
    Array::from_fn(n, 1, |i, _| f64::from(i == position)).map(Value::from)
}

/// The largest number and its first position. NaN counts as the largest.
fn largest(sizes: impl Iterator<Item = f64>) -> (usize, f64) {
    let larger = |best: (usize, f64), next: (usize, f64)| {
        if next.1 > best.1 || next.1.is_nan() { next } else { best }
    };
    sizes.enumerate().fold((0, 0.0), larger)
}

impl<'a> Operator<'a> {
    fn new(name: &str, a: &'a Value, extra: &'a [Value]) -> Result<Self> {
        match a {
            Value::Function(_) => Ok(Self::Function(a, extra)),
            _ if a.is_arithmetic() && a.shape().is_matrix() => Ok(Self::Matrix(a)),
            _ => bail!("{name}: A must be a square matrix or a function handle"),
        }
    }

    fn order(&self, cx: &mut Context) -> Result<usize> {
        match self {
            Self::Matrix(a) | Self::Inverse(a) => Ok(a.cols()),
            Self::Function(..) => {
                typed(cx.name, "the order", &self.ask(cx, "dim", Value::empty())?)
            }
        }
    }

    /// The product with `x`, where `flag` is `"notransp"` or `"transp"`.
    fn ask(&self, cx: &mut Context, flag: &str, x: Value) -> Result<Value> {
        let (a, op) = match *self {
            Self::Function(f, extra) => {
                return cx.call_one(f, &[&[flag.into(), x], extra].concat());
            }
            Self::Matrix(a) => (a.clone(), BinaryOp::MatMul),
            Self::Inverse(a) => (a.clone(), BinaryOp::MatLeftDiv),
        };
        let a = if flag == "transp" { ops::unary(UnaryOp::ConjugateTranspose, a)? } else { a };
        ops::binary(op, a, x)?.dense()
    }

    fn column(&self, cx: &mut Context, n: usize, position: usize) -> Result<Peak> {
        check_interrupt()?;
        let column = self.ask(cx, "notransp", unit_vector(n, position)?)?;
        let norm = column.to_complex()?.iter().map(|z| z.norm()).sum();
        Ok(Peak { norm, position, column, work: [1, 1] })
    }

    fn peak(&self, cx: &mut Context) -> Result<Peak> {
        let n = self.order(cx)?;
        match self {
            _ if n == 0 => {
                Ok(Peak { norm: 0.0, position: 0, column: unit_vector(0, 0)?, work: [0; 2] })
            }
            Self::Matrix(a) => {
                let sizes = cx.call_builtin("abs", std::slice::from_ref(a), 1)?.swap_remove(0);
                let sums = cx.call_builtin("sum", &[sizes, 1.0.into()], 1)?.swap_remove(0);
                let (position, norm) = largest(sums.to_real()?.iter().copied());
                Ok(Peak { norm, ..self.column(cx, n, position)? })
            }
            _ if n <= SMALL => {
                let mut all = (0..n).map(|k| self.column(cx, n, k)).collect::<Result<Vec<_>>>()?;
                let best = largest(all.iter().map(|peak| peak.norm)).0;
                Ok(Peak { work: [1, n], ..all.swap_remove(best) })
            }
            _ => self.climb(cx, n),
        }
    }

    /// Hager's method: the gradient of the norm points to the next column to try.
    fn climb(&self, cx: &mut Context, n: usize) -> Result<Peak> {
        let start = Array::filled(Shape::matrix(n, 1), 1.0)?.into();
        let column = self.ask(cx, "notransp", start)?;
        let mut best = Peak { norm: -1.0, position: 0, column, work: [0, 1] };
        for step in 1..=5 {
            let sign = |z: &C64| if *z == C64::ZERO { C64::ONE } else { z.unscale(z.norm()) };
            let signs = Value::from(best.column.to_complex()?.map(sign)?).narrowed();
            let gradient = self.ask(cx, "transp", signs)?.to_complex()?;
            let next = self.column(cx, n, largest(gradient.iter().map(|z| z.norm())).0)?;
            best.work = [step, 2 * step + 1];
            if next.norm <= best.norm {
                break;
            }
            best = Peak { work: best.work, ..next };
        }
        Ok(best)
    }
}

builtins!(
    /// `[n, v, w, work] = normest1 (A)`, `[...] = normest1 (f, t, x0, ...)`
    ///
    /// The 1-norm of a matrix, with a unit vector `v` for which `w = A * v` has that norm. A
    /// function may stand for `A`: `f ("dim", [])` is its order, and `f ("notransp", x)` and `f
    /// ("transp", x)` are `A * x` and `A' * x`. Past order 200 its norm is a lower bound. `t` and
    /// `x0` tune Octave's search, and have no effect here.
    ///
    /// >> disp (normest1 ([1 2; 3 4]))
    /// 6
    fn normest1(
        cx: &mut Context,
        a: &Value,
        rest: &[Value],
    ) -> Result<(Value, Value, Value, Value)> {
        given(rest.first()).map(|t| typed::<usize>("normest1", "T", t)).transpose()?;
        let operator = Operator::new("normest1", a, rest.get(2..).unwrap_or_default())?;
        let Peak { norm, position, column, work } = operator.peak(cx)?;
        Ok((
            crate::builtins::support::rounded_like(norm.into(), &[&column])?,
            unit_vector(operator.order(cx)?, position)?,
            column,
            Array::column(work.map(|count| count as f64).into()).into(),
        ))
    }

    /// `[c, v] = condest (A)`, `[c, v] = condest (A, inverse, t, ...)`
    ///
    /// The condition number in the 1-norm, and a vector for which `A * v` is small. `A` and its
    /// `inverse` may be functions, as for `normest1`.
    ///
    /// >> printf ("%g\n", condest ([1 2; 3 4]))
    /// 21
    fn condest(cx: &mut Context, a: &Value, rest: &[Value]) -> Result<Vec<Value>> {
        let (inverse, rest) = match rest {
            [inverse @ Value::Function(_), rest @ ..] => (Some(inverse), rest),
            _ => (None, rest),
        };
        given(rest.first()).map(|t| typed::<usize>("condest", "T", t)).transpose()?;
        let extra = rest.get(1..).unwrap_or_default();
        let operator = Operator::new("condest", a, extra)?;
        if !a.shape().is_square() {
            bail!("condest: A must be square");
        }
        let Some(inverse) = inverse else {
            if let Operator::Function(..) = operator {
                bail!("condest: must provide AINVFCN when using AFCN");
            }
            let condition = match a.is_sparse() && cx.nargout > 1 {
                true => cx.call_builtin("condest", std::slice::from_ref(a), 1)?,
                false => cx.call_builtin("cond", &[a.dense()?, 1.0.into()], 1)?,
            };
            let mut results = condition.into_vec();
            if cx.nargout > 1 {
                results.push(normalized(Operator::Inverse(a).peak(cx)?)?);
            }
            return Ok(results);
        };
        let peak = Operator::Function(inverse, extra).peak(cx)?;
        Ok(vec![(operator.peak(cx)?.norm * peak.norm).into(), normalized(peak)?])
    }
);

fn normalized(peak: Peak) -> Result<Value> {
    ops::binary(BinaryOp::Div, peak.column, peak.norm.into())
}
