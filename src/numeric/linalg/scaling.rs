//! Scaling by powers of two, which is exact. It makes a result independent of the data's units.

use nalgebra::DMatrix;

use super::field::Field;

/// Sizes within this factor of each other need no scaling.
const EVEN_SPREAD: f64 = 1e3;

/// The power of two at or just below `size`, and 1 for zero, Inf and NaN.
pub fn power_of_two(size: f64) -> f64 {
    const EXPONENT_BITS: u64 = 0x7ff << 52;
    if size == 0.0 || !size.is_finite() {
        return 1.0;
    }
    f64::from_bits(size.to_bits() & EXPONENT_BITS).max(f64::MIN_POSITIVE)
}

/// A power of four near the largest element. Dividing by it changes no digit, even of a square
/// root. faer's iterations have absolute tolerances, and so need elements near 1.
pub(super) fn magnitude<T: Field>(a: &DMatrix<T>) -> f64 {
    let largest = a.as_slice().iter().fold(0.0, |most: f64, x| most.max(x.norm1()));
    power_of_two(largest.min(f64::MAX).sqrt()).max(f64::MIN_POSITIVE.sqrt()).powi(2)
}

/// Whether the sizes that are not zero differ by enough for scaling to matter.
pub fn is_uneven(sizes: impl IntoIterator<Item = f64>) -> bool {
    let (least, most) = sizes
        .into_iter()
        .filter(|&size| size > 0.0)
        .fold((f64::INFINITY, 0.0f64), |(least, most), size| (least.min(size), most.max(size)));
    most > EVEN_SPREAD * least
}

pub(super) fn divided_rows<T: Field>(a: &DMatrix<T>, sizes: &[f64]) -> DMatrix<T> {
    a.map_with_location(|i, _, x| x.unscale(sizes[i]))
}

/// Row and column scale factors. Dividing a matrix by both brings the norms of its rows and columns
/// near 1.
pub struct Equilibration {
    pub rows: Vec<f64>,
    pub columns: Vec<f64>,
}

impl Equilibration {
    /// Sinkhorn and Knopp's method: the rows and the columns are normalised in turn.
    pub fn new<T: Field>(a: &DMatrix<T>) -> Self {
        const MAX_SWEEPS: usize = 30;
        let sizes = a.map(|x| x.norm1());
        let reciprocal = |sum: f64| if sum.is_normal() { 1.0 / sum } else { 1.0 };
        let mut rows = DMatrix::from_element(a.nrows(), 1, 1.0);
        let mut columns = DMatrix::from_element(a.ncols(), 1, 1.0);
        for _ in 0..MAX_SWEEPS {
            rows = (&sizes * &columns).map(reciprocal);
            let next = sizes.tr_mul(&rows).map(reciprocal);
            let is_settled = next.iter().zip(&columns).all(|(x, y)| (0.8..1.25).contains(&(x / y)));
            columns = next;
            if is_settled {
                break;
            }
        }
        let units = |factors: DMatrix<f64>| factors.iter().map(|x| power_of_two(1.0 / x)).collect();
        Self { rows: units(rows), columns: units(columns) }
    }

    pub fn is_needed(&self) -> bool {
        is_uneven(self.rows.iter().copied()) || is_uneven(self.columns.iter().copied())
    }

    pub fn apply<T: Field>(&self, a: &DMatrix<T>) -> DMatrix<T> {
        a.map_with_location(|i, j, x| x.unscale(self.rows[i]).unscale(self.columns[j]))
    }
}
