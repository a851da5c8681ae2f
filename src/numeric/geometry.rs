//! Polygons, and interpolation of scattered points in the plane.

use delaunator::{EMPTY, Point, Triangulation, triangulate};

use super::linalg::power_of_two;

/// Twice the signed area of a triangle: positive if its corners run anticlockwise.
fn orientation(a: [f64; 2], b: [f64; 2], c: [f64; 2]) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])
}

/// Whether `point` is inside the polygon or on its edge, and whether it is on its edge. NaN
/// separates loops.
pub fn locate_in_polygon(point: [f64; 2], corners: &[[f64; 2]]) -> (bool, bool) {
    let mut winding = 0;
    let mut on_edge = false;
    for ring in corners.split(|corner| corner[0].is_nan() || corner[1].is_nan()) {
        for (&a, &b) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            let side = orientation(a, b, point);
            let between = |k: usize| (a[k].min(b[k])..=a[k].max(b[k])).contains(&point[k]);
            on_edge |= side == 0.0 && between(0) && between(1);
            winding += i32::from(a[1] <= point[1] && point[1] < b[1] && side > 0.0);
            winding -= i32::from(b[1] <= point[1] && point[1] < a[1] && side < 0.0);
        }
    }
    (winding != 0 || on_edge, on_edge)
}

fn barycentric([a, b, c]: [[f64; 2]; 3], point: [f64; 2]) -> [f64; 3] {
    [(b, c), (c, a), (a, b)].map(|(from, to)| orientation(from, to, point) / orientation(a, b, c))
}

/// The Delaunay triangulation of finite points.
pub struct Mesh<'a> {
    points: &'a [[f64; 2]],
    triangulation: Triangulation,
    /// The triangle in which the last point was located. The next search walks from there.
    current: usize,
}

impl<'a> Mesh<'a> {
    pub fn new(points: &'a [[f64; 2]]) -> Self {
        Self::in_units(points, |extents| [extents[0].max(extents[1]); 2])
    }

    /// The corners of the convex hull, anticlockwise from the lowest of the leftmost.
    pub fn convex_hull(points: &'a [[f64; 2]]) -> Vec<usize> {
        // Stretching one axis changes the triangles, but not the hull.
        Self::in_units(points, |extents| extents).hull()
    }

    /// delaunator has absolute tolerances, so it is given points near the origin and of a size
    /// near 1. `units` gives the unit of each axis from the extents of the points.
    fn in_units(points: &'a [[f64; 2]], units: fn([f64; 2]) -> [f64; 2]) -> Self {
        let ends = [0, 1].map(|axis| {
            let along = points.iter().map(|point| point[axis]);
            [along.clone().fold(f64::INFINITY, f64::min), along.fold(f64::NEG_INFINITY, f64::max)]
        });
        // Subtracting the origin is exact where all the points are that far from zero.
        let origin = ends.map(|[low, high]| if high - low < low.abs() / 2.0 { low } else { 0.0 });
        let units = units(ends.map(|[low, high]| high - low)).map(power_of_two);
        let moved = |&[x, y]: &[f64; 2]| Point {
            x: (x - origin[0]) / units[0],
            y: (y - origin[1]) / units[1],
        };
        let triangulation = triangulate(&points.iter().map(moved).collect::<Vec<_>>());
        Self { points, triangulation, current: 0 }
    }

    pub fn triangles(&self) -> &[[usize; 3]] {
        self.triangulation.triangles.as_chunks().0
    }

    fn hull(&self) -> Vec<usize> {
        let ring: Vec<usize> = self.triangulation.hull.iter().rev().copied().collect();
        let at = |k: usize| self.points[ring[k % ring.len()]];
        let turns = (0..ring.len())
            .filter(|&k| orientation(at(k + ring.len() - 1), at(k), at(k + 1)) != 0.0);
        let mut hull: Vec<usize> = turns.map(|k| ring[k]).collect();
        let first = (0..hull.len())
            .reduce(|a, b| if self.points[hull[b]] < self.points[hull[a]] { b } else { a });
        hull.rotate_left(first.unwrap_or(0));
        hull
    }

    /// The corners of the triangle that holds `point`, each with its barycentric weight.
    pub fn weights(&mut self, point: [f64; 2]) -> Option<[(usize, f64); 3]> {
        for _ in 0..=self.triangles().len() {
            let corners = *self.triangles().get(self.current)?;
            let weights = barycentric(corners.map(|k| self.points[k]), point);
            let worst = (0..3).min_by(|&i, &j| weights[i].total_cmp(&weights[j]))?;
            if weights[worst] >= -1e-12 {
                return Some(std::array::from_fn(|k| (corners[k], weights[k])));
            }
            match self.triangulation.halfedges[3 * self.current + (worst + 1) % 3] {
                EMPTY => return None,
                edge => self.current = edge / 3,
            }
        }
        None
    }

    /// The barycentric coordinates, in the triangle that [`Self::weights`] last found, of the
    /// centroid of the neighbour opposite `corner`.
    pub fn centroid_beyond(&self, corner: usize) -> Option<[f64; 3]> {
        let edge = Some(self.triangulation.halfedges[3 * self.current + (corner + 1) % 3])
            .filter(|&edge| edge != EMPTY)?;
        let [own, other] = [self.current, edge / 3]
            .map(|triangle| self.triangles()[triangle].map(|k| self.points[k]));
        Some(barycentric(
            own,
            [0, 1].map(|axis| other.iter().map(|point| point[axis]).sum::<f64>() / 3.0),
        ))
    }
}
