//! Inner products, and norms of vectors and matrices.

use nalgebra::DMatrix;

use super::field::{Field, add_multiple, all_finite, column};
use super::product::{Form, multiply, product};
use super::svd::singular_values;
use crate::error::Result;
use crate::limits;

const LANES: usize = 8;

/// `x' * y`, in several running sums so that long vectors use the vector unit.
pub fn dot<T: Field>(x: &[T], y: &[T]) -> T {
    let (x_blocks, x_rest) = x.as_chunks::<LANES>();
    let (y_blocks, y_rest) = y.as_chunks::<LANES>();
    let mut sums = [T::zero(); LANES];
    for (x, y) in x_blocks.iter().zip(y_blocks) {
        for lane in 0..LANES {
            sums[lane] += x[lane].conjugate() * y[lane];
        }
    }
    let blocks = sums.into_iter().fold(T::zero(), |total, sum| total + sum);
    x_rest.iter().zip(y_rest).fold(blocks, |total, (&x, &y)| total + x.conjugate() * y)
}

/// The largest of some magnitudes, or NaN if one is.
fn largest(magnitudes: impl Iterator<Item = f64>) -> f64 {
    magnitudes.fold(0.0, |most, x| if x > most || x.is_nan() { x } else { most })
}

pub fn euclidean_norm<T: Field>(x: &[T]) -> f64 {
    let squares = dot(x, x).real();
    if (1e-280..f64::INFINITY).contains(&squares) {
        return squares.sqrt();
    }
    let scale = largest(x.iter().map(|x| x.modulus()));
    if scale == 0.0 || !scale.is_finite() {
        return scale;
    }
    scale * x.iter().map(|x| x.unscale(scale).modulus_squared()).sum::<f64>().sqrt()
}

/// The `p`-norm, for any `p`. With 0 it counts the nonzero elements.
pub fn vector_norm<T: Field>(x: &[T], p: f64) -> f64 {
    let moduli = || x.iter().map(|x| x.modulus());
    let smallest =
        || moduli().fold(f64::INFINITY, |least, x| if x < least || x.is_nan() { x } else { least });
    match p {
        _ if x.is_empty() => 0.0,
        2.0 => euclidean_norm(x),
        1.0 => moduli().sum(),
        0.0 => moduli().filter(|&x| x != 0.0).count() as f64,
        f64::INFINITY => largest(moduli()),
        f64::NEG_INFINITY => smallest(),
        _ => {
            let scale = if p > 0.0 { largest(moduli()) } else { smallest() };
            if scale == 0.0 || !scale.is_finite() {
                return scale;
            }
            scale * moduli().map(|x| (x / scale).powf(p)).sum::<f64>().powf(1.0 / p)
        }
    }
}

/// The largest column sum.
pub fn one_norm<T: Field>(a: &DMatrix<T>) -> f64 {
    largest((0..a.ncols()).map(|j| {
        let (blocks, rest) = column(a, j).as_chunks::<LANES>();
        let sums = blocks
            .iter()
            .fold([0.0; LANES], |sums, x| std::array::from_fn(|k| sums[k] + x[k].modulus()));
        rest.iter().fold(sums.iter().sum(), |sum, x| sum + x.modulus())
    }))
}

/// The largest row sum.
pub fn infinity_norm<T: Field>(a: &DMatrix<T>) -> f64 {
    let mut sums = vec![0.0; a.nrows()];
    for j in 0..a.ncols() {
        sums.iter_mut().zip(column(a, j)).for_each(|(sum, x)| *sum += x.modulus());
    }
    largest(sums.into_iter())
}

/// The matrix norm that the vector `p`-norm induces, for `p >= 1`.
pub fn induced_norm<T: Field>(a: &DMatrix<T>, p: f64) -> Result<f64> {
    Ok(match p {
        _ if a.is_empty() => 0.0,
        1.0 => one_norm(a),
        f64::INFINITY => infinity_norm(a),
        _ if !all_finite(a) => one_norm(a),
        2.0 => singular_values(a)?[0],
        _ => power_method_norm(a, p)?,
    })
}

/// The vector of unit dual norm whose inner product with `x` is the `p`-norm of `x`.
fn dual<T: Field>(x: &DMatrix<T>, p: f64) -> DMatrix<T> {
    let norm = vector_norm(x.as_slice(), p).max(f64::MIN_POSITIVE);
    x.map(|x| x.phase().scale((x.modulus() / norm).powf(p - 1.0)))
}

/// Boyd's power method, from Higham's start: each column in turn is mixed into the best so far.
fn power_method_norm<T: Field>(a: &DMatrix<T>, p: f64) -> Result<f64> {
    let mut y = DMatrix::from_element(a.nrows(), 1, T::zero());
    for j in 0..a.ncols() {
        let mixtures = (0..8).map(|k| {
            let (sine, cosine) = (f64::from(k) * std::f64::consts::PI / 8.0).sin_cos();
            let length = vector_norm(&[cosine, sine], p);
            let mut mixture = y.map(|y| y.scale(cosine / length));
            add_multiple(mixture.as_mut_slice(), T::from_real(sine / length), column(a, j));
            (vector_norm(mixture.as_slice(), p), mixture)
        });
        y = mixtures.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(y.clone(), |best| best.1);
    }
    let mut estimate = vector_norm(y.as_slice(), p);
    for _ in 0..1000 {
        limits::check_interrupt()?;
        let z = product(a, Form::Adjoint, &dual(&y, p), Form::Plain)?;
        y = multiply(a, &dual(&z, p / (p - 1.0)))?;
        let previous = std::mem::replace(&mut estimate, vector_norm(y.as_slice(), p));
        if estimate - previous <= 4.0 * f64::EPSILON * estimate {
            break;
        }
    }
    Ok(estimate)
}
