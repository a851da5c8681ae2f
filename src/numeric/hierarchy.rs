//! Agglomerative cluster trees. The leaves are numbered first, and each link adds the next node.

use super::statistics::{deviation, mean};
use crate::error::Result;
use crate::limits::{check_interrupt, try_filled};

/// The linkage criterion, which defines the distance between two clusters.
#[derive(Clone, Copy, PartialEq)]
pub enum Linkage {
    Single,
    Complete,
    Average,
    Weighted,
    Centroid,
    Median,
    Ward,
}

impl Linkage {
    /// Lance and Williams's update: the distance to a third cluster from the union of two that are
    /// `gap` apart.
    fn merged(self, [a, b]: [f64; 2], gap: f64, [m, n, third]: [f64; 3]) -> f64 {
        let root = |square: f64| square.max(0.0).sqrt();
        match self {
            Self::Single => a.min(b),
            Self::Complete => a.max(b),
            Self::Average => (m * a + n * b) / (m + n),
            Self::Weighted => a.midpoint(b),
            Self::Centroid => root((m * a * a + n * b * b - m * n * gap * gap / (m + n)) / (m + n)),
            Self::Median => root((a * a + b * b) / 2.0 - gap * gap / 4.0),
            Self::Ward => root(
                ((m + third) * a * a + (n + third) * b * b - third * gap * gap) / (m + n + third),
            ),
        }
    }
}

pub struct Link {
    pub children: [usize; 2],
    pub height: f64,
}

pub struct Tree(Vec<Link>);

/// The number of items that have `pairs` pairs, if there is such a number.
pub fn items_making(pairs: usize) -> Option<usize> {
    Some((8 * pairs + 1).isqrt().div_ceil(2)).filter(|len| len * (len - 1) / 2 == pairs)
}

/// The index of the pair `(i, j)` in the condensed distance vector of `len` items.
pub fn pair(len: usize, i: usize, j: usize) -> usize {
    let low = i.min(j);
    let high = i.max(j);
    low * (2 * len - low - 1) / 2 + high - low - 1
}

impl Tree {
    /// Validates the links. Returns `None` unless each joins two earlier nodes that no other link
    /// uses.
    pub fn new(links: Vec<Link>) -> Option<Self> {
        let leaves = links.len() + 1;
        let mut is_used = vec![false; 2 * links.len()];
        let mut claim = |node: usize, k: usize| {
            node < leaves + k && !std::mem::replace(&mut is_used[node], true)
        };
        let is_tree = links
            .iter()
            .enumerate()
            .all(|(k, link)| link.children.iter().all(|&node| claim(node, k)));
        is_tree.then_some(Self(links))
    }

    /// Builds the tree from the condensed distance vector. Each cluster caches its nearest
    /// neighbour among the later clusters, so a merge seldom costs more than one pass over them.
    pub fn build_tree(mut distances: Vec<f64>, leaves: usize, method: Linkage) -> Result<Self> {
        let mut active = Vec::from_iter(0..leaves);
        let mut nodes = Vec::from_iter(0..leaves);
        let mut sizes = vec![1.0; leaves];
        let mut links = Vec::new();
        let mut nearest: Vec<Option<(f64, usize)>> = vec![None; leaves];
        loop {
            check_interrupt()?;
            for (at, &i) in active.iter().enumerate() {
                let later = active[at + 1..].iter().map(|&j| (distances[pair(leaves, i, j)], j));
                nearest[i] = nearest[i].or_else(|| later.min_by(|a, b| a.0.total_cmp(&b.0)));
            }
            let candidates = active.iter().filter_map(|&i| nearest[i].map(|(gap, j)| (gap, i, j)));
            let Some((height, gone, kept)) = candidates.min_by(|a, b| a.0.total_cmp(&b.0)) else {
                return Ok(Self(links));
            };
            active.retain(|&k| k != gone);
            for &k in active.iter().filter(|&&k| k != kept) {
                let both = [gone, kept].map(|part| distances[pair(leaves, k, part)]);
                let distance = method.merged(both, height, [sizes[gone], sizes[kept], sizes[k]]);
                distances[pair(leaves, k, kept)] = distance;
                nearest[k] = match nearest[k] {
                    Some((least, _)) if k < kept && distance <= least => Some((distance, kept)),
                    known => known.filter(|&(_, j)| j != gone && j != kept),
                };
            }
            links.push(Link {
                children: [nodes[gone].min(nodes[kept]), nodes[gone].max(nodes[kept])],
                height,
            });
            (nodes[kept], sizes[kept], nearest[kept]) =
                (leaves + links.len() - 1, sizes[gone] + sizes[kept], None);
        }
    }

    pub fn links(&self) -> &[Link] {
        &self.0
    }

    pub fn leaves(&self) -> usize {
        self.0.len() + 1
    }

    fn links_below(&self, link: usize) -> impl Iterator<Item = usize> {
        self.0[link].children.into_iter().filter_map(|node| node.checked_sub(self.leaves()))
    }

    /// Cuts the tree and returns the cluster of each leaf. A link is kept if `may_hold` accepts it
    /// and all the links below it. Clusters whose root is a first child are numbered first, in link
    /// order, and then those whose root is a second child.
    pub fn clusters(&self, may_hold: &dyn Fn(usize) -> bool) -> Vec<usize> {
        let count = self.0.len();
        let mut holds = Vec::<bool>::new();
        for k in 0..count {
            holds.push(may_hold(k) && self.links_below(k).all(|below| holds[below]));
        }
        let mut labels = vec![0; 2 * count + 1];
        for (k, link) in self.0.iter().enumerate().rev() {
            for (side, &node) in link.children.iter().enumerate() {
                labels[node] = if holds[k] { labels[self.leaves() + k] } else { side * count + k };
            }
        }
        let mut used = labels[..self.leaves()].to_vec();
        used.sort_unstable();
        used.dedup();
        labels[..self.leaves()]
            .iter()
            .map(|label| used.partition_point(|other| other < label))
            .collect()
    }

    /// The rows of `inconsistent`: the mean, standard deviation and count of the link heights
    /// within `depth` levels of each link, and the link's inconsistency coefficient.
    pub fn inconsistency(&self, depth: usize) -> Result<Vec<[f64; 4]>> {
        let row = |top: usize| {
            let mut heights = Vec::new();
            let mut waiting = vec![(top, 1)];
            while let Some((link, level)) = waiting.pop() {
                heights.push(self.0[link].height);
                waiting.extend(
                    self.links_below(link)
                        .filter(|_| level < depth)
                        .map(|below| (below, level + 1)),
                );
            }
            let centre = mean(&heights);
            let spread = deviation(&heights);
            [
                centre,
                spread,
                heights.len() as f64,
                if spread > 0.0 { (heights[0] - centre) / spread } else { 0.0 },
            ]
        };
        (0..self.0.len()).map(|top| check_interrupt().map(|()| row(top))).collect()
    }

    /// The cophenetic distances: for each pair of leaves, the height of the link that joins them.
    pub fn cophenetic_distances(&self) -> Result<Vec<f64>> {
        let leaves = self.leaves();
        let mut heights = try_filled(0.0, leaves * (leaves - 1) / 2)?;
        let mut members: Vec<Vec<usize>> = (0..leaves).map(|leaf| vec![leaf]).collect();
        for link in &self.0 {
            check_interrupt()?;
            let [left, right] = link.children.map(|node| std::mem::take(&mut members[node]));
            left.iter().for_each(|&i| {
                right.iter().for_each(|&j| heights[pair(leaves, i, j)] = link.height)
            });
            members.push([left, right].concat());
        }
        Ok(heights)
    }
}
