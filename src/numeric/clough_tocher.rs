//! Clough-Tocher interpolation of scattered points, with three cubic patches on each triangle.

use nalgebra::{Matrix2, Vector2};

use super::geometry::Mesh;
use crate::error::Result;
use crate::limits::{check_interrupt, try_filled};

const MAX_SWEEPS: usize = 400;

pub struct Surface<'a> {
    mesh: Mesh<'a>,
    points: &'a [[f64; 2]],
    values: &'a [f64],
    gradients: Vec<Vector2<f64>>,
}

fn edge(points: &[[f64; 2]], from: usize, to: usize) -> Vector2<f64> {
    Vector2::from(points[to]) - Vector2::from(points[from])
}

/// Estimates the gradient at each point by minimising the curvature along the mesh's edges, with
/// Gauss-Seidel iterations. Values that are not finite are ignored.
fn gradients(mesh: &Mesh, points: &[[f64; 2]], values: &[f64]) -> Result<Vec<Vector2<f64>>> {
    let sides = mesh
        .triangles()
        .iter()
        .flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a), (b, a), (c, b), (a, c)]);
    let mut edges: Vec<(usize, usize)> =
        sides.filter(|&(a, b)| (values[a] - values[b]).is_finite()).collect();
    edges.sort_unstable();
    edges.dedup();
    let mut gradients = try_filled(Vector2::<f64>::zeros(), points.len())?;
    for _ in 0..MAX_SWEEPS {
        check_interrupt()?;
        let mut change = 0.0f64;
        let mut size = 0.0f64;
        for star in edges.chunk_by(|a, b| a.0 == b.0) {
            let mut stiffness = Matrix2::<f64>::zeros();
            let mut load = Vector2::<f64>::zeros();
            for &(from, to) in star {
                let along = edge(points, from, to);
                let weighted = along / along.norm().powi(3);
                stiffness += weighted * along.transpose() * 2.0;
                load += weighted * (3.0 * (values[to] - values[from]) - along.dot(&gradients[to]));
            }
            let gradient =
                stiffness.try_inverse().map_or(Vector2::zeros(), |inverse| inverse * load);
            change = change
                .max((gradient - std::mem::replace(&mut gradients[star[0].0], gradient)).norm());
            size = size.max(gradient.norm());
        }
        if change <= 1e-12 * size {
            break;
        }
    }
    Ok(gradients)
}

impl<'a> Surface<'a> {
    /// The points must be finite, and each must have a value.
    pub fn new(points: &'a [[f64; 2]], values: &'a [f64]) -> Result<Self> {
        let mesh = Mesh::new(points);
        Ok(Self { gradients: gradients(&mesh, points, values)?, mesh, points, values })
    }

    /// Interpolates at `point`. Returns `None` outside the convex hull.
    pub fn value(&mut self, point: [f64; 2]) -> Option<f64> {
        let corners = self.mesh.weights(point)?;
        // These are the Bézier ordinates: at the vertices, a third of the way along each edge, and
        // then ring by ring towards the centroid.
        let own = |i: usize| self.values[corners[i].0];
        let toward = |i: usize, j: usize| {
            own(i)
                + self.gradients[corners[i].0].dot(&edge(self.points, corners[i].0, corners[j].0))
                    / 3.0
        };
        let others = |k: usize| ((k + 1) % 3, (k + 2) % 3);
        let outer =
            [0, 1, 2].map(|k| (own(k) + toward(k, others(k).0) + toward(k, others(k).1)) / 3.0);
        // The derivative towards the neighbour's centroid is made linear along each edge, so that
        // it is continuous across the edge.
        let facing = [0, 1, 2].map(|k| {
            let (i, j) = others(k);
            let tilt = self
                .mesh
                .centroid_beyond(k)
                .map_or(-0.5, |c| (2.0 * c[j] + c[i] - 1.0) / (2.0 - 3.0 * (c[i] + c[j])));
            let cubic = own(j) - own(i) + 3.0 * (toward(i, j) - toward(j, i));
            (tilt * cubic - own(i) + 2.0 * toward(i, j) - toward(j, i) + outer[i] + outer[j]) / 2.0
        });
        let inner = [0, 1, 2].map(|k| (outer[k] + facing[others(k).0] + facing[others(k).1]) / 3.0);
        let k = (0..3).min_by(|&a, &b| corners[a].1.total_cmp(&corners[b].1))?;
        let (i, j) = others(k);
        let u = corners[i].1 - corners[k].1;
        let v = corners[j].1 - corners[k].1;
        let w = 3.0 * corners[k].1;
        let rim = u.powi(3) * own(i)
            + 3.0 * u * v * (u * toward(i, j) + v * toward(j, i))
            + v.powi(3) * own(j);
        let middle = u * u * outer[i] + 2.0 * u * v * facing[k] + v * v * outer[j];
        Some(
            rim + 3.0 * w * (middle + w * (u * inner[i] + v * inner[j]))
                + w.powi(3) * inner.iter().sum::<f64>() / 3.0,
        )
    }
}
