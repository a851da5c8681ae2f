//! Givens rotations, and the 2-by-2 eigenvalue and singular value problems that they solve.

use std::ops::Range;

use nalgebra::DMatrix;

use super::field::{Field, NEAR_UNDERFLOW};

/// The unit roundoff, which is half the spacing of doubles at 1.
pub(super) const ROUNDOFF: f64 = f64::EPSILON / 2.0;

/// `(c, s, r)` with `[c s; -s' c] * [f; g] = [r; 0]` and `c >= 0`.
pub fn givens<T: Field>(f: T, g: T) -> (f64, T, T) {
    if g.is_zero() {
        return (1.0, T::zero(), f);
    }
    let squares = f.modulus_squared() + g.modulus_squared();
    let length = if (1e-280..1e280).contains(&squares) {
        squares.sqrt()
    } else {
        f.modulus().hypot(g.modulus())
    };
    if length < NEAR_UNDERFLOW {
        let (c, s, r) = givens(f.unscale(NEAR_UNDERFLOW), g.unscale(NEAR_UNDERFLOW));
        return (c, s, r.scale(NEAR_UNDERFLOW));
    }
    (f.modulus() / length, f.phase() * g.conjugate().unscale(length), f.phase().scale(length))
}

/// Replaces columns `x` and `y` by `c*x + s'*y` and `c*y - s*x`, within `rows`.
pub(super) fn rotate_columns<T: Field>(
    a: &mut DMatrix<T>,
    (x, y): (usize, usize),
    rows: Range<usize>,
    c: f64,
    s: T,
) {
    let height = a.nrows();
    let (before, after) = a.as_mut_slice().split_at_mut(x.max(y) * height);
    let low = &mut before[x.min(y) * height..][rows.clone()];
    let high = &mut after[rows];
    let (xs, ys) = if x < y { (low, high) } else { (high, low) };
    for (x, y) in xs.iter_mut().zip(ys) {
        (*x, *y) = (x.scale(c) + s.conjugate() * *y, y.scale(c) - s * *x);
    }
}

/// Replaces rows `x` and `y` by `c*x + s*y` and `c*y - s'*x`, within `columns`.
pub(super) fn rotate_rows<T: Field>(
    a: &mut DMatrix<T>,
    (x, y): (usize, usize),
    columns: Range<usize>,
    c: f64,
    s: T,
) {
    for j in columns {
        let top = a[(x, j)];
        let bottom = a[(y, j)];
        a[(x, j)] = top.scale(c) + s * bottom;
        a[(y, j)] = bottom.scale(c) - s.conjugate() * top;
    }
}

/// Rotates two whole columns by a real angle.
pub(super) fn rotate_real<T: Field>(a: &mut DMatrix<T>, pair: (usize, usize), c: f64, s: f64) {
    rotate_columns(a, pair, 0..a.nrows(), c, T::from_real(s));
}

/// Indexes a block of a tridiagonal or bidiagonal matrix from either end, so that one routine can
/// chase a bulge up or down.
#[derive(Clone, Copy)]
pub(super) struct Chase {
    pub from: usize,
    pub downward: bool,
}

impl Chase {
    /// The index of the diagonal element `k` steps from the start.
    pub fn node(self, k: usize) -> usize {
        if self.downward { self.from + k } else { self.from - k }
    }

    /// The index of the off-diagonal element between steps `k` and `k + 1`.
    pub fn off_diagonal(self, k: usize) -> usize {
        self.node(k).min(self.node(k + 1))
    }

    pub fn pair(self, k: usize) -> (usize, usize) {
        (self.node(k), self.node(k + 1))
    }
}

/// The eigenvalues of `[a b; b c]`, the larger in modulus first, and the unit eigenvector of the
/// larger.
pub(super) fn symmetric_eigen_2x2(a: f64, b: f64, c: f64) -> ([f64; 2], (f64, f64)) {
    let sum = a + c;
    let gap = a - c;
    let twice = b + b;
    let root = gap.hypot(twice);
    let (larger, smaller) = if a.abs() > c.abs() { (a, c) } else { (c, a) };
    let first = 0.5 * if sum < 0.0 { sum - root } else { sum + root };
    let second = if sum == 0.0 { -first } else { (larger / first) * smaller - (b / first) * b };
    let run = if gap >= 0.0 { gap + root } else { gap - root };
    let (cosine, sine) = if run.abs() > twice.abs() {
        let cotangent = -twice / run;
        let sine = 1.0 / (1.0 + cotangent * cotangent).sqrt();
        (cotangent * sine, sine)
    } else if twice == 0.0 {
        (1.0, 0.0)
    } else {
        let tangent = -run / twice;
        let cosine = 1.0 / (1.0 + tangent * tangent).sqrt();
        (cosine, tangent * cosine)
    };
    ([first, second], if (sum < 0.0) == (gap < 0.0) { (-sine, cosine) } else { (cosine, sine) })
}

/// The SVD of `[f g; 0 h]`: the signed singular values, the larger first, and the left and right
/// rotations as cosine and sine.
pub(super) struct Svd2x2 {
    pub values: [f64; 2],
    pub left: (f64, f64),
    pub right: (f64, f64),
}

impl Svd2x2 {
    /// Uses Demmel and Kahan's formulas, which have high relative accuracy. `g` must not be zero.
    pub fn new(f: f64, g: f64, h: f64) -> Self {
        let swapped = h.abs() > f.abs();
        let mut pair = if swapped { Self::ordered(h, g, f) } else { Self::ordered(f, g, h) };
        if swapped {
            (pair.left, pair.right) = ((pair.right.1, pair.right.0), (pair.left.1, pair.left.0));
        }
        let sign = if g.abs() > f.abs().max(h.abs()) {
            pair.right.1.signum() * pair.left.0.signum() * g.signum()
        } else if swapped {
            pair.right.1.signum() * pair.left.1.signum() * h.signum()
        } else {
            pair.right.0.signum() * pair.left.0.signum() * f.signum()
        };
        pair.values = [
            pair.values[0].copysign(sign),
            pair.values[1].copysign(sign * f.signum() * h.signum()),
        ];
        pair
    }

    /// Handles the case `|f| >= |h|`, and returns unsigned singular values.
    fn ordered(f: f64, g: f64, h: f64) -> Self {
        if f.abs() / g.abs() < ROUNDOFF {
            return Self {
                values: [g.abs(), (f / g * h).abs()],
                left: (1.0, h / g),
                right: (f / g, 1.0),
            };
        }
        let gap = (f.abs() - h.abs()) / f.abs();
        let slope = g / f;
        let sum = 2.0 - gap;
        let outer = sum.hypot(slope);
        let inner = gap.hypot(slope);
        let mean = 0.5 * (outer + inner);
        let tangent = (slope / (outer + sum) + slope / (inner + gap)) * (1.0 + mean);
        let length = tangent.hypot(2.0);
        let right = (2.0 / length, tangent / length);
        let left = ((right.0 + right.1 * slope) / mean, (h / f) * right.1 / mean);
        Self { values: [f.abs() * mean, h.abs() / mean], left, right }
    }
}

/// The standardised real Schur form of `[a b; c d]`, which is triangular, or has equal diagonal
/// elements if the eigenvalues are complex. Returns the new elements in the same order, and the
/// cosine and sine of the rotation.
pub(super) fn schur_2x2([a, b, c, d]: [f64; 4]) -> ([f64; 4], (f64, f64)) {
    if c == 0.0 || (a == d && b != 0.0 && b.signum() != c.signum()) {
        return ([a, b, c, d], (1.0, 0.0));
    }
    if b == 0.0 {
        return ([d, -c, 0.0, a], (0.0, 1.0));
    }
    let half_gap = 0.5 * (a - d);
    let larger = b.abs().max(c.abs());
    let smaller = b.abs().min(c.abs()) * b.signum() * c.signum();
    let scale = half_gap.abs().max(larger);
    let discriminant = (half_gap / scale) * half_gap + (larger / scale) * smaller;
    if discriminant >= 4.0 * f64::EPSILON * scale {
        let z = half_gap + (scale.sqrt() * discriminant.sqrt()).copysign(half_gap);
        let length = c.hypot(z);
        return ([d + z, b - c, 0.0, d - (larger / z) * smaller], (z / length, c / length));
    }
    let length = (b + c).hypot(a - d);
    let cs = (0.5 * (1.0 + (b + c).abs() / length)).sqrt();
    let sn = -(half_gap / (length * cs)) * (b + c).signum();
    let aa = a * cs + b * sn;
    let bb = b * cs - a * sn;
    let cc = c * cs + d * sn;
    let dd = d * cs - c * sn;
    let b = bb * cs + dd * sn;
    let c = cc * cs - aa * sn;
    let mean = 0.5 * ((aa * cs + cc * sn) + (dd * cs - bb * sn));
    if c == 0.0 || (b != 0.0 && b.signum() != c.signum()) {
        return ([mean, b, c, mean], (cs, sn));
    }
    if b == 0.0 {
        return ([mean, -c, 0.0, mean], (-sn, cs));
    }
    let root_b = b.abs().sqrt();
    let root_c = c.abs().sqrt();
    let offset = (root_b * root_c).copysign(c);
    let length = (b + c).abs().sqrt();
    let cs1 = root_b / length;
    let sn1 = root_c / length;
    ([mean + offset, b - c, 0.0, mean - offset], (cs * cs1 - sn * sn1, cs * sn1 + sn * cs1))
}
