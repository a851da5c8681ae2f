//! Interpolation on grids of two or more dimensions.

use crate::builtins::support::{Number, common_shape, rounded_like, with_field};
use crate::limits::{check_interrupt, try_collect};
use crate::numeric::grid::{Grid, Method};
use crate::runtime::prelude::*;
use crate::value::NA;

/// The parsed arguments of a call. `axes` and `points` have an item for each dimension of `values`.
struct Request<'a> {
    axes: Vec<Vec<f64>>,
    values: &'a Value,
    points: Vec<Real>,
    /// Whether `points` are the axes of a new grid.
    is_grid: bool,
    method: Method,
    outside: Option<&'a Value>,
}

/// The coordinates along `dim` of a grid of `shape`, from a vector or from an array as `ndgrid`
/// makes.
pub fn axis_of(name: &str, coordinates: &Value, shape: &[usize], dim: usize) -> Result<Vec<f64>> {
    let all = coordinates.to_real()?;
    if all.shape().is_vector() && all.len() == shape[dim] {
        return Ok(all.to_vec());
    } else if *all.shape() != Shape::new(shape) {
        bail!("{name}: the sizes of the coordinates and of the values must match");
    }
    Ok(all.iter().copied().step_by(all.shape().stride(dim).max(1)).take(shape[dim]).collect())
}

/// The axis with each interval halved `times` times.
fn refined(axis: &[f64], times: f64) -> Result<Real> {
    let parts = times.exp2() as usize;
    let len = (axis.len() - 1).saturating_mul(parts).saturating_add(1);
    let at = |k: usize| match (k / parts, k % parts) {
        (cell, 0) => axis[cell],
        (cell, part) => axis[cell] + (axis[cell + 1] - axis[cell]) * part as f64 / parts as f64,
    };
    Ok(Rc::new(Array::row(try_collect((0..len).map(at))?)))
}

fn parse_method(name: &str, word: Option<&Value>) -> Result<Method> {
    let methods = [
        ("linear", Method::Linear),
        ("bilinear", Method::Linear),
        ("nearest", Method::Nearest),
        ("cubic", Method::Cubic),
        ("bicubic", Method::Cubic),
        ("pchip", Method::Pchip),
        ("spline", Method::Spline),
    ];
    // A leading `*` is old syntax that declares a uniform grid, and is ignored.
    word.and_then(Value::as_str).map_or(Ok(Method::Linear), |word| {
        choose(name, "METHOD", &word.trim_start_matches('*').into(), &methods)
    })
}

impl<'a> Request<'a> {
    fn parse(name: &str, args: &'a [Value]) -> Result<Self> {
        let (data, rest) = args.split_at(args.iter().take_while(|arg| !arg.is_char()).count());
        let Some(first) = data.first().filter(|_| rest.len() <= 2) else {
            return Err(invalid_call());
        };
        let own_rank = if first.shape().is_vector() { 1 } else { first.shape().len() };
        let rank = match name {
            "interp2" => 2,
            "interp3" => 3,
            _ if data.len() <= 2 || data.len() == own_rank + 1 => own_rank,
            _ => data.len() / 2,
        };
        let (coordinates, values, wanted) = match data.len() {
            count if count == 2 * rank + 1 => (&data[..rank], &data[rank], &data[rank + 1..]),
            count
                if count == rank + 1 || (count <= 2 && data[1..].iter().all(Value::is_scalar)) =>
            {
                (&data[..0], first, &data[1..])
            }
            _ => return Err(invalid_call()),
        };
        let shape = if rank == 1 { vec![values.numel()] } else { values.shape().to_vec() };
        if shape.len() != rank || shape.iter().any(|&len| len < 2) {
            bail!("{name}: the values must have {rank} dimensions, each of at least 2 points");
        }
        // Except in `interpn`, the first two arguments are swapped, as they are for `meshgrid`.
        let argument = |dim: usize| if name != "interpn" && dim < 2 { 1 - dim } else { dim };
        let axis = |dim: usize| match coordinates.get(argument(dim)) {
            Some(coordinates) => axis_of(name, coordinates, &shape, dim),
            None => Ok((1..=shape[dim]).map(|k| k as f64).collect()),
        };
        let axes: Vec<Vec<f64>> = (0..rank).map(axis).collect::<Result<_>>()?;
        if axes
            .iter()
            .any(|axis| !axis.is_sorted_by(|a, b| a < b) && !axis.is_sorted_by(|a, b| a > b))
        {
            bail!("{name}: the coordinates must be strictly monotonic");
        }
        let method = match parse_method(name, rest.first())? {
            Method::Cubic if shape.contains(&2) => Method::Linear,
            method => method,
        };
        let are_unlike_vectors = (name, method) != ("interp2", Method::Spline)
            && wanted.iter().all(|points| points.shape().is_vector())
            && wanted.windows(2).any(|pair| pair[0].shape() != pair[1].shape());
        let is_grid = wanted.len() != rank
            || are_unlike_vectors
            || common_shape(&wanted.iter().collect::<Vec<_>>()).is_none();
        let points = |dim: usize| match wanted {
            _ if wanted.len() != rank => {
                refined(&axes[dim], wanted.first().map_or(Ok(1.0), Value::to_f64)?.max(0.0))
            }
            _ if is_grid && !wanted[dim].shape().is_vector() => {
                bail!("{name}: the points must be arrays of equal size, or vectors")
            }
            _ => wanted[argument(dim)].to_real(),
        };
        let points = (0..rank).map(points).collect::<Result<_>>()?;
        Ok(Self { axes, values, points, is_grid, method, outside: rest.get(1) })
    }

    fn answer<T: Number>(&self) -> Result<Value> {
        let lengths: Vec<usize> = self.points.iter().map(|points| points.len()).collect();
        let largest = self
            .points
            .iter()
            .find(|points| points.len() != 1)
            .map_or(Shape::SCALAR, |points| points.shape().clone());
        let shape = if self.is_grid { Shape::new(&lengths) } else { largest };
        let outside = match self.outside {
            Some(value) if value.is_scalar() && value.is_numeric() => {
                Some(value.to_array::<T>()?[0])
            }
            Some(_) => bail!("the value for points outside the grid must be a numeric scalar"),
            None => (self.method != Method::Spline).then(|| T::from_real(NA)),
        };
        let table = self.values.to_array::<T>()?;
        let mut grid = Grid::new(&self.axes, &table, self.method)?;
        let lists: Vec<&[f64]> = self.points.iter().map(|points| points.as_slice()).collect();
        let mut values = Array::filled(shape, T::default())?;
        let mut subscripts = vec![0; lists.len()];
        for block in values.chunks_mut(4096) {
            check_interrupt()?;
            for value in block {
                *value = grid
                    .evaluate(lists.iter().zip(&subscripts).map(|(list, &at)| list[at]), outside);
                // On a grid the subscripts advance with carry, the first fastest. For a list of
                // points they all advance together.
                for (at, len) in subscripts.iter_mut().zip(&lengths) {
                    *at = if *at + 1 == *len { 0 } else { *at + 1 };
                    if self.is_grid && *at != 0 {
                        break;
                    }
                }
            }
        }
        Ok(values.into())
    }
}

builtins!(
    /// `zi = interp2 (x, y, z, xi, yi)`, `vi = interp3 (x, y, z, v, xi, yi, zi)`,
    /// `vi = interpn (x1, x2, ..., v, y1, y2, ...)`, `zi = interp2 (z, xi, yi)`,
    /// `zi = interp2 (z, n)`, `zi = interp2 (..., method, extrap)`
    ///
    /// Interpolates on a grid as `meshgrid` makes, or for `interpn` as `ndgrid` does; `n` halves
    /// each cell that many times. `method` is `"linear"`, `"nearest"`, `"cubic"`, `"pchip"` or
    /// `"spline"`. Outside the grid the result is NA or `extrap`.
    ///
    /// >> disp (interp2 ([0 2; 4 6], 1.5, 1.5))
    /// 3
    #[names("interp2", "interp3", "interpn")]
    fn interp2(cx: &mut Context, args: &[Value]) -> Result<Value> {
        let request = Request::parse(cx.name, args)?;
        rounded_like(
            with_field!([request.values], T => request.answer::<T>())?,
            &args.iter().collect::<Vec<_>>(),
        )
    }
);
