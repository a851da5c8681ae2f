//! Piecewise polynomials as structs, and the cubics through data.

use nalgebra::DMatrix;

use crate::builtins::arrays::keys::{Keys, sorted_positions};
use crate::builtins::support::{Number, given, in_field, rounded_like, with_field};
use crate::numeric::piecewise::{Piecewise, monotone_slopes, spline_slopes};
use crate::ops;
use crate::runtime::prelude::*;

/// A piecewise polynomial, with the shape of its values.
pub struct Curve<T> {
    pub pieces: Piecewise<T>,
    pub dims: Vec<usize>,
    /// Whether the points, and not the components, run along the leading dimensions of a result.
    pub points_first: bool,
}

fn field<'a>(name: &str, pp: &'a Value, field: &str) -> Result<&'a Value> {
    let form = pp.as_struct().filter(|pp| pp.get("form").is_some_and(|form| form.as_bytes() == Some(b"pp")));
    form.and_then(|pp| pp.get(field)).ok_or_else(|| err!("{name}: first argument must be a pp-form structure"))
}

impl<T: Number> Curve<T> {
    fn new(name: &str, breaks: &Value, coefs: &Value, dims: Option<&Value>) -> Result<Self> {
        let dims =
            dims.map_or(Ok(vec![1]), |dims| dims.to_real().map(|dims| dims.iter().map(|&len| len as usize).collect()))?;
        let rows = Shape::new(&dims).numel().saturating_mul(breaks.numel().saturating_sub(1));
        if rows == 0 || coefs.is_empty() || !coefs.numel().is_multiple_of(rows) {
            bail!("{name}: there must be at least one interval, and the same number of coefficients for each");
        }
        let coefficients = DMatrix::from_column_slice(rows, coefs.numel() / rows, &coefs.to_array::<T>()?);
        Ok(Self { pieces: Piecewise { breaks: breaks.to_real()?.to_vec(), coefficients }, dims, points_first: false })
    }

    fn read(name: &str, pp: &Value) -> Result<Self> {
        let points_first = field(name, pp, "orient").is_ok_and(|orient| orient.as_bytes() == Some(b"first"));
        let curve =
            Self::new(name, field(name, pp, "breaks")?, field(name, pp, "coefs")?, Some(field(name, pp, "dim")?))?;
        Ok(Self { points_first, ..curve })
    }

    pub fn into_value(self) -> Value {
        let (count, order) = (self.pieces.pieces(), self.pieces.coefficients.ncols());
        let fields = [
            ("form", "pp".into()),
            ("breaks", Array::row(self.pieces.breaks).into()),
            ("coefs", self.pieces.coefficients.into()),
            ("pieces", count.into()),
            ("order", order.into()),
            ("dim", Array::row(self.dims.iter().map(|&len| len as f64).collect()).into()),
        ];
        Value::record(fields.into_iter().chain(self.points_first.then(|| ("orient", "first".into()))))
    }

    /// `replace(x)` may give a value to stand for every component at `x`.
    pub fn evaluate(&self, x: &Array<f64>, replace: impl Fn(f64) -> Option<T>) -> Result<Value> {
        let (mut values, components) = (self.pieces.evaluate(x)?, self.pieces.components());
        for (values, &x) in values.chunks_mut(components.max(1)).zip(x.iter()) {
            replace(x).into_iter().for_each(|value| values.fill(value));
        }
        if components == 1 {
            return Ok(Array::new(x.shape().clone(), values).into());
        }
        let points = if x.shape().is_vector() { &[x.len()][..] } else { &x.shape()[..] };
        let table = Array::new(Shape::matrix(components, x.len()), values);
        Ok(match self.points_first {
            true => table.transposed()?.reshaped(Shape::new(&[points, &self.dims].concat())),
            false => table.reshaped(Shape::new(&[&self.dims, points].concat())),
        }
        .into())
    }
}

/// Sorts the points, and the rows of `y` with them.
pub fn sorted_data<T: Number>(x: &Value, y: &DMatrix<T>) -> Result<(Vec<f64>, DMatrix<T>)> {
    let (order, x) = (sorted_positions(&Keys::of(x)?.keys)?, x.to_real()?);
    Ok((order.iter().map(|&at| x[at]).collect(), y.select_rows(&order)))
}

fn cubic_through<T: Number>(name: &str, x: &Value, y: &Value) -> Result<Curve<T>> {
    let (shape, count) = (y.shape(), x.numel());
    let (dims, len) = if shape.is_vector() {
        (vec![1], y.numel())
    } else {
        (shape[..shape.len() - 1].to_vec(), shape[shape.len() - 1])
    };
    let is_clamped = name == "spline" && len == count + 2;
    if len != count && !is_clamped {
        bail!("{name}: length of X and last dimension of Y must match");
    }
    let all = DMatrix::from_column_slice(Shape::new(&dims).numel(), len, &y.to_array::<T>()?).transpose();
    let (x, y) = sorted_data(x, &all.rows(usize::from(is_clamped), count).into_owned())?;
    // Points without a value are left out.
    let known: Vec<usize> =
        (0..count).filter(|&k| !x[k].is_nan() && !y.row(k).iter().any(|y| y.to_c64().is_nan())).collect();
    let (x, y) = (known.iter().map(|&k| x[k]).collect::<Vec<_>>(), y.select_rows(&known));
    if x.len() < 2 || x.windows(2).any(|pair| pair[0] == pair[1]) {
        bail!("{name}: requires at least 2 points, and distinct values of X");
    }
    let slopes = |c: usize, y: &[T]| match name {
        "spline" => spline_slopes(&x, y, is_clamped.then(|| [all[(0, c)], all[(len - 1, c)]])),
        _ => monotone_slopes(&x, y),
    };
    let mut pieces = Piecewise::hermite(&x, &y, &slopes)?;
    // Through two or three points the spline is one line or one parabola.
    if name == "spline" && !is_clamped && x.len() < 4 {
        let coefficients = pieces.coefficients.view((0, 4 - x.len()), (y.ncols(), x.len())).into_owned();
        pieces = Piecewise { breaks: vec![x[0], x[x.len() - 1]], coefficients };
    }
    Ok(Curve { pieces, dims, points_first: false })
}

builtins!(
    /// `pp = spline (x, y)`, `yi = spline (x, y, xi)`, `pp = pchip (x, y)`, `yi = pchip (x, y, xi)`
    ///
    /// A piecewise cubic through the points, or its values at `xi`. `spline` is as smooth as can be, and `pchip`
    /// never overshoots. For `spline`, two more elements of `y` give the slopes at the ends.
    ///
    /// >> disp (spline (1:4, [1 8 27 64], 2.5))
    /// 15.625
    #[names("spline", "pchip")]
    fn spline(cx: &mut Context, x: Numeric, y: Numeric, xi: Option<Numeric>) -> Result<Value> {
        with_field!([y], T => {
            let curve = cubic_through::<T>(cx.name, &x, &y)?;
            let Some(xi) = xi else { return Ok(curve.into_value()) };
            rounded_like(curve.evaluate(&*xi.to_real()?, |_| None)?, &[&x, &y, &xi])
        })
    }

    /// `pp = mkpp (breaks, coefs)`, `pp = mkpp (breaks, coefs, dim)`
    ///
    /// A piecewise polynomial. Row `k` of `coefs` is the polynomial in `x - breaks(k)` on the `k`th interval.
    ///
    /// >> disp (ppval (mkpp ([0 1 3], [1 0; -1 1]), 2))
    /// 0
    fn mkpp(breaks: Numeric, coefs: Numeric, dim: Option<&Value>) -> Result<Value> {
        with_field!([coefs], T => Curve::<T>::new("mkpp", &breaks, &coefs, dim).map(Curve::into_value))
    }

    /// `[breaks, coefs, pieces, order, dim] = unmkpp (pp)`
    ///
    /// The parts of a piecewise polynomial.
    ///
    /// >> disp (unmkpp (spline (1:4, [1 8 27 64])))
    ///    1   2   3   4
    fn unmkpp(pp: &Value) -> Result<Vec<Value>> {
        ["breaks", "coefs", "pieces", "order", "dim"]
            .into_iter()
            .map(|name| field("unmkpp", pp, name).cloned())
            .collect()
    }

    /// `y = ppval (pp, x)`
    ///
    /// The values of a piecewise polynomial.
    ///
    /// >> printf ("%g\n", ppval (spline (1:4, [1 8 27 64]), 5))
    /// 125
    fn ppval(pp: &Value, x: Numeric) -> Result<Value> {
        let coefs = field("ppval", pp, "coefs")?;
        in_field!([coefs, x], T => Curve::<T>::read("ppval", pp)?.evaluate(&*x.to_real()?, |_| None))
    }

    /// `d = ppder (pp)`, `d = ppder (pp, m)`
    ///
    /// The derivative of a piecewise polynomial, or its `m`th.
    ///
    /// >> disp (ppval (ppder (mkpp ([0 2], [1 0 0])), 1))
    /// 2
    fn ppder(pp: &Value, m: Option<usize>) -> Result<Value> {
        with_field!([field("ppder", pp, "coefs")?], T => {
            let mut curve = Curve::<T>::read("ppder", pp)?;
            for _ in 0..m.unwrap_or(1).min(curve.pieces.coefficients.ncols()) {
                curve.pieces = curve.pieces.derivative();
            }
            if curve.pieces.coefficients.iter().all(|&c| c == T::default()) {
let (breaks, components) = (&curve.pieces.breaks, curve.pieces.components());
curve.pieces = Piecewise::from_fn(vec![breaks[0], breaks[breaks.len() - 1]], components, |_, _| [T::default()])?;
}
Ok(curve.into_value()) })
    }

    /// `q = ppint (pp)`, `q = ppint (pp, c)`
    ///
    /// The antiderivative of a piecewise polynomial that is `c`, by default 0, at the first break.
    ///
    /// >> disp (ppval (ppint (mkpp ([0 2], [2 0])), 2))
    /// 4
    fn ppint(pp: &Value, c: Option<&Value>) -> Result<Value> {
        let start = given(c).unwrap_or(&Value::Num(0.0));
        with_field!([field("ppint", pp, "coefs")?, start], T => {
            let curve = Curve::<T>::read("ppint", pp)?;
            Ok(Curve { pieces: curve.pieces.antiderivative(&start.to_array::<T>()?), ..curve }.into_value())
        })
    }

    /// `jumps = ppjumps (pp)`
    ///
    /// How far a piecewise polynomial jumps at each inner break.
    ///
    /// >> disp (ppjumps (mkpp (0:2, [1 0; 0 5])))
    /// 4
    fn ppjumps(pp: &Value) -> Result<Value> {
        let Curve { pieces, dims, .. } = Curve::<C64>::read("ppjumps", pp)?;
        let (components, inner) = (pieces.components(), pieces.pieces() - 1);
        let jumps = Array::from_fn(components, inner, |c, k| {
            let row = k * components + c;
            pieces.value(row + components, 0.0) - pieces.value(row, pieces.breaks[k + 1] - pieces.breaks[k])
        })?;
        ops::reshape(&jumps.into(), Shape::new(&[&dims[..], &[inner]].concat()))
    }
);
