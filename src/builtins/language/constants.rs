//! Arrays that are filled with one number.

use std::f64::consts::{E, PI};

use crate::numeric::sparse::Pattern;
use crate::runtime::parse_shape;
use crate::runtime::prelude::*;
use crate::value::{NA, Sparse, rearrange};

builtins!(
    /// `x = zeros (n)`, `x = zeros (m, n, ...)`, `x = zeros ([m n ...])`, `x = zeros (..., class)`,
    /// `x = zeros (..., 'like', y)`
    ///
    /// An array of zeros. One size alone gives a square.
    ///
    /// >> disp (zeros (1, 3))
    ///    0   0   0
    #[traits(Inline(Intrinsic::Filled(0.0)))]
    fn zeros(args: &[Value]) -> Result<Value> {
        filled("zeros", args, Class::Double, |class| Value::Num(0.0).cast(class))
    }

    /// `x = ones (n)`, `x = ones (m, n, ...)`, `x = ones ([m n ...])`, `x = ones (..., class)`,
    /// `x = ones (..., 'like', y)`
    ///
    /// An array of ones. One size alone gives a square.
    ///
    /// >> disp (ones (1, 3))
    ///    1   1   1
    #[traits(Inline(Intrinsic::Filled(1.0)))]
    fn ones(args: &[Value]) -> Result<Value> {
        filled("ones", args, Class::Double, |class| Value::Num(1.0).cast(class))
    }

    /// `x = true`, `x = false`, `x = true (m, n, ...)`, `x = false (m, n, ...)`
    ///
    /// A truth value, or an array of it with a size as for `zeros`.
    ///
    /// >> disp (true (1, 2))
    ///   1  1
    #[names("true", "false")]
    #[traits(Inline(Intrinsic::Logical(true)); "true")]
    #[traits(Inline(Intrinsic::Logical(false)); "false")]
    fn truth(cx: &mut Context, args: &[Value]) -> Result<Value> {
        filled(cx.name, args, Class::Logical, |class| match class {
            Class::Logical => Ok(Value::Bool(cx.name == "true")),
            _ => bail!("{}: input followed by \"like\" must be logical", cx.name),
        })
    }

    /// `x = pi`, `x = e`, `x = Inf`, `x = NaN`, `x = NA`, `x = realmax`, `x = realmin`,
    /// `x = NaN (m, n, ...)`, `x = pi (..., 'single')`
    ///
    /// A constant, or an array of it with a size as for `zeros`. `NA` marks a missing value.
    /// `realmax` and `realmin` are the largest and the smallest normal number.
    ///
    /// >> disp (pi)
    /// 3.1416
    #[names("pi", "e", "Inf", "inf", "NaN", "nan", "NA", "realmax", "realmin")]
    #[traits(Inline(Intrinsic::Constant(f64::INFINITY)); "Inf", "inf")]
    #[traits(Inline(Intrinsic::Constant(f64::NAN)); "NaN", "nan")]
    #[traits(Pure(Returns::Promoted, Given::Scalars); "realmax", "realmin")]
    #[traits(Inline(Intrinsic::Constant(std::f64::consts::PI)); "pi")]
    #[traits(Inline(Intrinsic::Constant(std::f64::consts::E)); "e")]
    fn constant(cx: &mut Context, args: &[Value]) -> Result<Value> {
        filled_with_float(cx.name, args, |is_single| match cx.name {
            "pi" => PI,
            "e" => E,
            "Inf" | "inf" => f64::INFINITY,
            "NA" => NA,
            "realmax" if is_single => f32::MAX.into(),
            "realmax" => f64::MAX,
            "realmin" if is_single => f32::MIN_POSITIVE.into(),
            "realmin" => f64::MIN_POSITIVE,
            _ => f64::NAN,
        })
    }

    /// `z = i`, `z = j`, `z = i (m, n, ...)`
    ///
    /// The square root of -1, unless a variable has taken the name. `1i` always means it.
    ///
    /// >> disp (i^2)
    /// -1
    #[names("i", "j", "I", "J")]
    #[traits(Inline(Intrinsic::ImaginaryUnit))]
    fn imaginary_unit(cx: &mut Context, args: &[Value]) -> Result<Value> {
        filled(cx.name, args, Class::Double, |class| Value::from(C64::I).cast(class))
    }

    /// `d = eps`, `d = eps (x)`, `d = eps (m, n, ...)`, `d = eps ('single')`
    ///
    /// The gap between 1, or each element of `x`, and the next larger floating-point number.
    ///
    /// >> disp (eps)
    /// 2.2204e-16
    #[traits(Inline(Intrinsic::Constant(f64::EPSILON)))]
    fn eps(args: &[Value]) -> Result<Value> {
        match args {
            [x] if x.class() == Class::Double => {
                // The largest double has no finite successor, so it takes the spacing of its
                // predecessor.
                let spacing = |x: f64| x.next_up() - x;
                let below_largest = |x| if x == f64::MAX { f64::MAX.next_down() } else { x };
                Ok(x.to_complex()?.map(|z| spacing(below_largest(z.norm())))?.into())
            }
            [x] if x.class() == Class::Single => {
                let spacing = |x: f32| x.next_up() - x;
                let below_largest = |x| if x == f32::MAX { f32::MAX.next_down() } else { x };
                Ok(x.to_complex()?.map(|z| spacing(below_largest(z.norm() as f32)))?.into())
            }
            [x] if !x.is_char() => bail!("eps: X must be of a floating point type"),
            _ => filled_with_float("eps", args, |is_single| {
                if is_single { f32::EPSILON.into() } else { f64::EPSILON }
            }),
        }
    }

    /// `n = intmax`, `n = intmin`, `n = intmax (class)`, `n = intmin (x)`
    ///
    /// The greatest or least value of an integer class, by default `int32`.
    ///
    /// >> disp (intmax ('uint8'))
    /// 255
    #[names("intmax", "intmin")]
    fn integer_limit(cx: &mut Context, of: Option<&Value>) -> Result<Value> {
        let name = of.map_or("int32".into(), class_named);
        let limits =
            Class::from_name(&name).and_then(|class| Some((class, class.integer_bounds()?)));
        let Some((class, (least, greatest))) = limits else {
            bail!("{}: not defined for '{name}' objects", cx.name)
        };
        Value::from_integers(
            &Array::scalar(if cx.name == "intmax" { greatest } else { least }),
            class,
        )
    }

    /// `n = flintmax`, `n = flintmax (class)`, `n = flintmax (x)`
    ///
    /// The number up to which a floating-point class holds every integer.
    ///
    /// >> disp (flintmax == 2^53)
    /// 1
    fn flintmax(of: Option<&Value>) -> Result<Value> {
        match &*of.map_or("double".into(), class_named) {
            "double" => Ok(2f64.powi(53).into()),
            "single" => Value::Num(2f64.powi(24)).cast(Class::Single),
            name => bail!("flintmax: not defined for class '{name}'"),
        }
    }

    /// `n = sizemax`
    ///
    /// The largest number of elements that an index can address.
    ///
    /// >> disp (sizemax > 1e18)
    /// 1
    fn sizemax() -> Result<f64> {
        Ok((i64::MAX as f64).next_down())
    }
);

fn class_named(of: &Value) -> String {
    of.as_str().map_or_else(|| of.class_name().into(), Into::into)
}

fn filled_with_float(name: &str, args: &[Value], number: impl Fn(bool) -> f64) -> Result<Value> {
    filled(name, args, Class::Double, |class| match class {
        Class::Double | Class::Single => Value::Num(number(class == Class::Single)).cast(class),
        _ => bail!("{name}: invalid data type specified"),
    })
}

/// An array of `element(class)`, with the size and the class that `args` ask for.
fn filled(
    name: &str,
    args: &[Value],
    default: Class,
    element: impl Fn(Class) -> Result<Value>,
) -> Result<Value> {
    let (sizes, class, is_sparse) = match args {
        [sizes @ .., like, model] if like.as_bytes() == Some(b"like") => {
            (sizes, Some(model.class()), model.is_sparse())
        }
        [sizes @ .., last] if let Some(name) = last.as_str() => {
            (sizes, Class::from_name(&name), false)
        }
        _ => (args, Some(default), false),
    };
    let class = class.filter(|&class| class.is_arithmetic() && class != Class::Char);
    let element = element(class.ok_or_else(|| err!("invalid data type specified"))?)?;
    let shape = parse_shape(name, sizes)?;
    if is_sparse && shape.is_matrix() && !element.to_array::<bool>()?[0] {
        return Sparse::new(
            Pattern::empty(shape[0], shape[1])?.into(),
            &Value::zeros(Shape::EMPTY, element.class())?,
        )
        .map(Value::from);
    }
    let array = match element {
        _ if shape == Shape::SCALAR => element,
        Value::Num(x) => Array::filled(shape, x)?.into(),
        _ => rearrange!(element, |one, _| Array::filled(shape, one[0].to_owned()))?,
    };
    if is_sparse { Sparse::from_dense(&array).map(Value::from) } else { Ok(array) }
}
