//! Clips segments and polygons to the box of an axes, in normalised coordinates where the box runs
//! from 0 to 1.

pub type Unit = [f64; 3];

/// A clipping box: the lowest and highest value of each coordinate.
#[derive(Clone, Copy)]
pub struct Clip(pub [[f64; 2]; 3]);

pub fn between(from: Unit, to: Unit, fraction: f64) -> Unit {
    [0, 1, 2].map(|dim| from[dim] + fraction * (to[dim] - from[dim]))
}

impl Clip {
    /// The box of the axes, with a tolerance for rounding.
    pub const AXES: Self = Self([[-1e-7, 1.0 + 1e-7]; 3]);
    /// The box for unclipped plots: far outside any figure, but near enough to keep coordinates
    /// small.
    pub const FAR: Self = Self([[-20.0, 20.0]; 3]);

    pub fn contains(&self, point: Unit) -> bool {
        (0..3).all(|dim| self.0[dim][0] <= point[dim] && point[dim] <= self.0[dim][1])
    }

    /// Moves `outer` along the segment to the plane where coordinate `dim` is `bound`.
    fn cut(inner: Unit, outer: Unit, dim: usize, bound: f64) -> Unit {
        let mut point = between(inner, outer, (bound - inner[dim]) / (outer[dim] - inner[dim]));
        point[dim] = bound;
        point
    }

    /// Each face of the box, as a dimension, a bound and the sign of its outward normal.
    fn planes(&self) -> impl Iterator<Item = (usize, f64, f64)> {
        (0..3).flat_map(|dim| [(dim, self.0[dim][0], -1.0), (dim, self.0[dim][1], 1.0)])
    }

    pub fn segment(&self, mut from: Unit, mut to: Unit) -> Option<[Unit; 2]> {
        for (dim, bound, out) in self.planes() {
            match ((from[dim] - bound) * out > 0.0, (to[dim] - bound) * out > 0.0) {
                (true, true) => return None,
                (true, false) => from = Self::cut(to, from, dim, bound),
                (false, true) => to = Self::cut(from, to, dim, bound),
                (false, false) => {}
            }
        }
        Some([from, to])
    }

    /// Clips a polygon with the Sutherland-Hodgman algorithm.
    pub fn polygon(&self, mut corners: Vec<Unit>) -> Vec<Unit> {
        for (dim, bound, out) in self.planes() {
            let is_out = |point: &Unit| (point[dim] - bound) * out > 0.0;
            if corners.iter().any(is_out) {
                let mut kept = Vec::with_capacity(corners.len() + 2);
                for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                    match (is_out(from), is_out(to)) {
                        (false, false) => kept.push(*from),
                        (false, true) => kept.extend([*from, Self::cut(*from, *to, dim, bound)]),
                        (true, false) => kept.push(Self::cut(*to, *from, dim, bound)),
                        (true, true) => {}
                    }
                }
                corners = kept;
            }
        }
        corners
    }
}
