//! Exact signs of the determinants on which geometric algorithms branch.
//!
//! The coordinates must be below 2 in size, and either zero or at least [`SMALLEST`].

use std::cmp::Ordering;

use num_bigint::BigInt;
use robust::Coord3D;
use smallvec::SmallVec;

/// A product of five differences of such numbers does not underflow.
pub const SMALLEST: f64 = 1e-45;

/// The sign of the determinant with a row `point - origin` for each of `points`. Where there is one
/// point more than there are dimensions, each row also ends with its squared length.
pub fn determinant_sign(points: &[&[f64]], origin: &[f64]) -> Ordering {
    let at = |point: &[f64]| Coord3D { x: point[0], y: point[1], z: point[2] };
    let determinant = match (origin.len(), points) {
        (3, [a, b, c]) => robust::orient3d(at(a), at(b), at(c), at(origin)),
        (3, [a, b, c, d]) => robust::insphere(at(a), at(b), at(c), at(d), at(origin)),
        _ => return certain_sign(points, origin).unwrap_or_else(|| exact_sign(points, origin)),
    };
    determinant.partial_cmp(&0.0).unwrap_or(Ordering::Equal)
}

/// The determinant of the `n` by `n` matrix in `rows`, which it overwrites.
pub fn determinant(rows: &mut [f64], n: usize) -> f64 {
    let mut product = 1.0;
    for k in 0..n {
        let size = |row: usize| rows[row * n + k].abs();
        let best = (k..n).max_by(|&i, &j| size(i).total_cmp(&size(j))).unwrap_or(k);
        if best != k {
            (k..n).for_each(|col| rows.swap(k * n + col, best * n + col));
            product = -product;
        }
        let pivot = rows[k * n + k];
        if pivot == 0.0 {
            return 0.0;
        }
        product *= pivot;
        for row in k + 1..n {
            let factor = rows[row * n + k] / pivot;
            (k + 1..n).for_each(|col| rows[row * n + col] -= factor * rows[k * n + col]);
        }
    }
    product
}

/// The sign from floating-point elimination, unless rounding could have changed it.
fn certain_sign(points: &[&[f64]], origin: &[f64]) -> Option<Ordering> {
    let n = points.len();
    let mut rows = SmallVec::<[f64; 64]>::new();
    for point in points {
        let start = rows.len();
        rows.extend(point.iter().zip(origin).map(|(x, from)| x - from));
        if n > origin.len() {
            rows.push(rows[start..].iter().map(|x| x * x).sum());
        }
        let length = rows[start..].iter().map(|x| x * x).sum::<f64>().sqrt();
        rows[start..].iter_mut().for_each(|x| *x /= length);
    }
    // The rows have length 1, and partial pivoting lets the elements grow by at most 2^n.
    let error = f64::EPSILON * (n as f64).powi(4) * (n as f64).exp2();
    let value = determinant(&mut rows, n);
    (value.abs() > error).then(|| value.total_cmp(&0.0))
}

/// The sign from Bareiss's fraction-free elimination on integers.
fn exact_sign(points: &[&[f64]], origin: &[f64]) -> Ordering {
    let coordinates = points.iter().copied().flatten().chain(origin);
    let lowest = coordinates.map(|&x| libm::frexp(x).1).min().unwrap_or(0);
    let whole = |x: f64| {
        let (fraction, exponent) = libm::frexp(x);
        BigInt::from(libm::ldexp(fraction, 53) as i64) << (exponent - lowest)
    };
    let n = points.len();
    let row = |point: &&[f64]| {
        let mut row: Vec<BigInt> =
            point.iter().zip(origin).map(|(&x, &from)| whole(x) - whole(from)).collect();
        if n > origin.len() {
            row.push(row.iter().map(|x| x * x).sum());
        }
        row
    };
    let mut rows: Vec<Vec<BigInt>> = points.iter().map(row).collect();
    let mut previous = BigInt::from(1);
    let mut is_swapped = false;
    for k in 0..n {
        let Some(best) = (k..n).find(|&i| rows[i][k] != BigInt::ZERO) else {
            return Ordering::Equal;
        };
        rows.swap(k, best);
        is_swapped ^= best != k;
        let (done, below) = rows.split_at_mut(k + 1);
        let pivots = &done[k];
        for row in below {
            for col in k + 1..n {
                row[col] = (&row[col] * &pivots[k] - &row[k] * &pivots[col]) / &previous;
            }
        }
        previous.clone_from(&pivots[k]);
    }
    let sign = previous.cmp(&BigInt::ZERO);
    if is_swapped { sign.reverse() } else { sign }
}
