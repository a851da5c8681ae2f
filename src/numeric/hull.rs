//! Convex hulls and Delaunay triangulations in any dimension.
//!
//! Points are inserted in random order, and each replaces the facets that it is strictly outside
//! of. That test is exact, so grids and other degenerate points need no tolerance. A Delaunay
//! triangulation is the lower hull of the points lifted onto a paraboloid.

use std::cmp::Ordering;

use nalgebra::DMatrix;
use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::Vector;
use super::predicates::{SMALLEST, determinant, determinant_sign};
use crate::error::Result;
use crate::limits::{check_interrupt, try_collect, try_filled, try_push};

/// The numbers of the points at the corners of a simplex.
pub type Simplex = SmallVec<[usize; 4]>;

/// The point infinitely far above the paraboloid, which closes the lifted hull.
const ZENITH: usize = usize::MAX;

/// A height that is this small beside the coordinates is rounding noise.
const FLAT: f64 = 1e3 * f64::EPSILON;

/// Finite points, scaled by a power of two to a size near 1.
pub struct Points {
    /// A column for each point.
    coordinates: DMatrix<f64>,
    /// The exponent of that power.
    exponent: i32,
}

impl Points {
    /// From a matrix with a row for each point.
    pub fn new(rows: &DMatrix<f64>) -> Self {
        let exponent = libm::frexp(rows.amax()).1;
        let scaled = |x: f64| Some(libm::ldexp(x, -exponent)).filter(|x| x.abs() >= SMALLEST);
        Self { coordinates: rows.transpose().map(|x| scaled(x).unwrap_or(0.0)), exponent }
    }

    fn dimension(&self) -> usize {
        self.coordinates.nrows()
    }

    fn at(&self, point: usize) -> &[f64] {
        &self.coordinates.as_slice()[point * self.dimension()..][..self.dimension()]
    }

    fn edge(&self, from: usize, to: usize) -> Vector {
        self.coordinates.column(to) - self.coordinates.column(from)
    }

    /// The determinant of the edges from `apex` to each of `base`.
    fn spanned(&self, apex: usize, base: &[usize]) -> f64 {
        let edge = |&to: &usize| self.at(to).iter().zip(self.at(apex)).map(|(x, from)| x - from);
        determinant(&mut base.iter().flat_map(edge).collect::<SmallVec<[f64; 16]>>(), base.len())
    }

    /// The first of each group of equal points.
    fn distinct(&self) -> Result<Vec<usize>> {
        let mut order = try_collect(0..self.coordinates.ncols())?;
        order.sort_by(|&a, &b| self.at(a).partial_cmp(self.at(b)).unwrap_or(Ordering::Equal));
        order.dedup_by(|a, b| self.at(*a) == self.at(*b));
        Ok(order)
    }

    /// A large simplex with corners among `chosen`, unless those lie in one hyperplane.
    fn wide_simplex(&self, chosen: &[usize]) -> Option<Simplex> {
        let first = *chosen.first().filter(|_| chosen.len() > self.dimension())?;
        let edges = chosen.iter().map(|&point| self.edge(first, point)).collect();
        let others = independent(edges, self.dimension(), 8.0 * f64::EPSILON)?;
        Some(others.into_iter().map(|k| chosen[k]).chain([first]).collect())
    }

    /// `Greater` where `point` is outside the facet, and `Equal` where it is in its hyperplane.
    fn side(&self, facet: &[usize], point: usize) -> Ordering {
        let finite = facet.iter().filter(|&&corner| corner != ZENITH);
        let corners: SmallVec<[&[f64]; 8]> = finite.map(|&corner| self.at(corner)).collect();
        let sign = determinant_sign(&corners, self.at(point));
        // The zenith's row is zero but for its last element, so the determinant is a cofactor.
        match facet.iter().position(|&corner| corner == ZENITH) {
            Some(row) if (row + facet.len()).is_multiple_of(2) => sign.reverse(),
            _ => sign,
        }
    }

    /// The facets of the hull of `chosen`, lifted or not, or `None` if the points are flat.
    fn facets(&self, mut chosen: Vec<usize>, is_lifted: bool) -> Result<Option<Vec<Simplex>>> {
        let Some(mut simplex) = self.wide_simplex(&chosen) else { return Ok(None) };
        chosen.retain(|point| !simplex.contains(point));
        if is_lifted {
            simplex.insert(0, ZENITH);
        }
        let Some(mut hull) = Hull::new(self, simplex)? else { return Ok(None) };
        chosen.shuffle(&mut rand_mt::Mt64::new(1));
        hull.assign(&chosen, &Vec::from_iter(0..hull.facets.len()));
        for point in chosen {
            check_interrupt()?;
            hull.insert(point)?;
        }
        let corners = hull.facets.into_iter().map(|facet| facet.corners);
        try_collect(corners.filter(|corners| !corners.is_empty())).map(Some)
    }

    /// The simplices of the Delaunay triangulation, each with a positive signed volume.
    pub fn delaunay(&self) -> Result<Option<Vec<Simplex>>> {
        let Some(mut simplices) = self.facets(self.distinct()?, true)? else { return Ok(None) };
        // Points that share a face of the hull, or nearly a circle, give simplices without volume.
        simplices.retain_mut(|corners| {
            if corners.contains(&ZENITH) {
                return false;
            }
            let volume = self.spanned(corners[0], &corners[1..]);
            let lengths = corners[1..].iter().map(|&to| self.edge(corners[0], to).norm());
            let has_volume =
                volume.abs() > FLAT * lengths.product::<f64>() || self.is_needle(corners, volume);
            if volume < 0.0 {
                corners.swap(0, 1);
            }
            has_volume
        });
        Ok(Some(simplices))
    }

    /// Whether a simplex only looks flat from its first corner, which is far from the others.
    fn is_needle(&self, corners: &[usize], volume: f64) -> bool {
        let others = corners.iter().filter(|&&to| to != corners[1]);
        volume.abs() > FLAT * others.map(|&to| self.edge(corners[1], to).norm()).product::<f64>()
    }

    /// The facets of the convex hull, and its volume. As Qhull's do, edges in the plane run
    /// anticlockwise, and triangles in space clockwise from outside. There must be at least two
    /// dimensions.
    pub fn convex_hull(&self) -> Result<Option<(Vec<Simplex>, f64)>> {
        let Some(mut facets) = self.facets(self.distinct()?, false)? else { return Ok(None) };
        if let Some(vertices) = self.without_face_points(&facets)? {
            facets = self.facets(vertices, false)?.unwrap_or(facets);
        }
        let apex = facets[0][0];
        let total: f64 = facets.iter().map(|facet| self.spanned(apex, facet).abs()).sum();
        let volume = (1..=self.dimension())
            .fold(total, |volume, k| libm::ldexp(volume / k as f64, self.exponent));
        if self.dimension().is_multiple_of(2) {
            facets.iter_mut().for_each(|facet| facet.swap(0, 1));
        }
        Ok(Some((facets, volume)))
    }

    /// A point that was inserted early may end up within a face. If any did, this gives the true
    /// vertices: those at which the normals of the facets span the space.
    fn without_face_points(&self, facets: &[Simplex]) -> Result<Option<Vec<usize>>> {
        let n = self.dimension();
        let mut normals = try_filled(Vec::new(), self.coordinates.ncols())?;
        for facet in facets {
            check_interrupt()?;
            let edges: Vec<Vector> = facet[1..].iter().map(|&to| self.edge(facet[0], to)).collect();
            let cofactor = |axis: usize, _| {
                let kept = edges.iter().flat_map(|edge| {
                    edge.iter().enumerate().filter(|entry| entry.0 != axis).map(|entry| *entry.1)
                });
                let minor = determinant(&mut kept.collect::<SmallVec<[f64; 16]>>(), n - 1);
                if axis.is_multiple_of(2) { minor } else { -minor }
            };
            if let Some(normal) = Vector::from_fn(n, cofactor).try_normalize(0.0) {
                facet.iter().for_each(|&corner| normals[corner].push(normal.clone()));
            }
        }
        let count = normals.iter().filter(|around| !around.is_empty()).count();
        let spans = |(point, around)| independent(around, n, FLAT).map(|_| point);
        let vertices = try_collect(normals.into_iter().enumerate().filter_map(spans))?;
        Ok((vertices.len() < count).then_some(vertices))
    }
}

/// The positions of `count` vectors that are each further than `least` from the span of those
/// before, by Gram-Schmidt with pivoting.
fn independent(mut vectors: Vec<Vector>, count: usize, least: f64) -> Option<Vec<usize>> {
    let next = |_| {
        let lengths = vectors.iter().map(Vector::norm).enumerate();
        let (best, length) =
            lengths.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|at| at.1 > least)?;
        let unit = &vectors[best] / length;
        vectors.iter_mut().for_each(|vector| vector.axpy(-vector.dot(&unit), &unit, 1.0));
        vectors[best].fill(0.0);
        Some(best)
    };
    (0..count).map(next).collect()
}

#[derive(Default)]
struct Facet {
    /// Empty once the facet has been replaced.
    corners: Simplex,
    /// The facet across from each corner.
    neighbours: SmallVec<[usize; 4]>,
    /// Points still to be inserted that are outside this facet. Each is in only one such list.
    outside: Vec<usize>,
    /// The last point that was tested against it, and whether that was outside.
    tested: Option<(usize, bool)>,
}

struct Hull<'a> {
    points: &'a Points,
    facets: Vec<Facet>,
    /// The places in `facets` that can be used again.
    vacant: Vec<usize>,
    /// For each point, the facet that lists it as outside.
    holder: Vec<Option<usize>>,
}

impl<'a> Hull<'a> {
    /// The hull of one simplex, unless that is flat.
    fn new(points: &'a Points, mut simplex: Simplex) -> Result<Option<Self>> {
        let Some(apex) = simplex.pop() else { return Ok(None) };
        match points.side(&simplex, apex) {
            Ordering::Equal => return Ok(None),
            Ordering::Greater => simplex.swap(0, 1),
            Ordering::Less => {}
        }
        let mut facets = vec![simplex.clone(); simplex.len() + 1];
        for (k, corners) in facets[1..].iter_mut().enumerate() {
            corners[k] = apex;
            corners.swap(0, 1);
        }
        let across = |corner: &usize| simplex.iter().position(|c| c == corner).map_or(0, |k| k + 1);
        let facet = |corners: Simplex| Facet {
            neighbours: corners.iter().map(across).collect(),
            corners,
            ..Facet::default()
        };
        let facets = facets.into_iter().map(facet).collect();
        let holder = try_filled(None, points.coordinates.ncols())?;
        Ok(Some(Self { points, facets, vacant: Vec::new(), holder }))
    }

    fn is_outside(&self, facet: usize, point: usize) -> bool {
        self.points.side(&self.facets[facet].corners, point).is_gt()
    }

    /// Lists each point with one of `facets` that it is outside of. Any other is inside the hull.
    fn assign(&mut self, points: &[usize], facets: &[usize]) {
        let mut last = None;
        for &point in points {
            // Points that shared a facet are close together, so the last answer is a good guess.
            let mut candidates = last.into_iter().chain(facets.iter().copied());
            self.holder[point] = candidates.find(|&facet| self.is_outside(facet, point));
            if let Some(facet) = self.holder[point] {
                self.facets[facet].outside.push(point);
                last = Some(facet);
            }
        }
    }

    /// The facets that `point` is outside of, starting from one, and the ridges around them, each
    /// as a facet and the position of the corner across from the ridge.
    fn visible(&mut self, point: usize, first: usize) -> (Vec<usize>, Vec<(usize, usize)>) {
        self.facets[first].tested = Some((point, true));
        let mut visible = vec![first];
        let mut horizon = Vec::new();
        let mut next = 0;
        while let Some(&facet) = visible.get(next) {
            next += 1;
            for (k, other) in self.facets[facet].neighbours.clone().into_iter().enumerate() {
                if self.facets[other].tested.is_none_or(|tested| tested.0 != point) {
                    let is_outside = self.is_outside(other, point);
                    self.facets[other].tested = Some((point, is_outside));
                    visible.extend(is_outside.then_some(other));
                }
                if self.facets[other].tested == Some((point, false)) {
                    horizon.push((facet, k));
                }
            }
        }
        (visible, horizon)
    }

    fn insert(&mut self, point: usize) -> Result<()> {
        let Some(first) = self.holder[point] else { return Ok(()) };
        let (visible, horizon) = self.visible(point, first);
        let mut added = Vec::with_capacity(horizon.len());
        let mut unpaired = FxHashMap::<Simplex, (usize, usize)>::default();
        for (old, apex) in horizon {
            let beyond = self.facets[old].neighbours[apex];
            let mut corners = self.facets[old].corners.clone();
            corners[apex] = point;
            let new = self.vacant.pop().unwrap_or(self.facets.len());
            if new == self.facets.len() {
                try_push(&mut self.facets, Facet::default())?;
            }
            let mut neighbours: SmallVec<[usize; 4]> = smallvec![beyond; corners.len()];
            for k in (0..corners.len()).filter(|&k| k != apex) {
                let mut ridge = corners.clone();
                ridge.swap_remove(k);
                ridge.sort_unstable();
                if let Some((other, slot)) = unpaired.insert(ridge, (new, k)) {
                    neighbours[k] = other;
                    self.facets[other].neighbours[slot] = new;
                }
            }
            let links = self.facets[beyond].neighbours.iter_mut();
            links.filter(|link| **link == old).for_each(|link| *link = new);
            self.facets[new] = Facet { corners, neighbours, ..Facet::default() };
            added.push(new);
        }
        for old in visible {
            let mut waiting = std::mem::take(&mut self.facets[old]).outside;
            waiting.retain(|&other| other != point);
            self.assign(&waiting, &added);
            self.vacant.push(old);
        }
        Ok(())
    }
}
