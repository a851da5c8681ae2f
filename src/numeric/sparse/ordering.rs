//! Fill-reducing and bandwidth-reducing orderings.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::sparse::linalg::{amd, colamd};

use super::Pattern;
use super::supernodal::symbolic;
use crate::error::{Error, Result};
use crate::limits::{try_collect, try_filled, try_with_capacity};

/// The approximate minimum degree (AMD) ordering for the Cholesky factor of `a + a'`, where `a` is
/// square.
pub fn minimum_degree(a: &Pattern) -> Result<Vec<usize>> {
    let mut order = try_filled(0, a.cols)?;
    let mut inverse = try_filled(0, a.cols)?;
    let room = MemBuffer::try_new(amd::order_scratch::<usize>(a.cols, a.nnz()));
    let mut room = room.map_err(|_| Error::out_of_memory())?;
    amd::order(&mut order, &mut inverse, symbolic(a), Default::default(), MemStack::new(&mut room))
        .map_err(|_| Error::out_of_memory())?;
    Ok(order)
}

/// The column approximate minimum degree (COLAMD) ordering, for LU and QR.
pub fn column_minimum_degree(a: &Pattern) -> Result<Vec<usize>> {
    let mut order = try_collect(0..a.cols)?;
    let mut inverse = try_filled(0, a.cols)?;
    if a.nnz() > 0 {
        let room = MemBuffer::try_new(colamd::order_scratch::<usize>(a.rows, a.cols, a.nnz()));
        let mut room = room.map_err(|_| Error::out_of_memory())?;
        colamd::order(
            &mut order,
            &mut inverse,
            symbolic(a),
            Default::default(),
            MemStack::new(&mut room),
        )
        .map_err(|_| Error::out_of_memory())?;
    }
    Ok(order)
}

/// The reverse Cuthill-McKee ordering, which reduces the bandwidth of a symmetric pattern.
pub fn reverse_cuthill_mckee(a: &Pattern) -> Result<Vec<usize>> {
    const UNSEEN: usize = usize::MAX;
    let degree = |&node: &usize| a.range(node).len();
    let mut order = try_with_capacity(a.cols)?;
    let mut level = try_filled(UNSEEN, a.cols)?;
    let mut roots = try_collect(0..a.cols)?;
    roots.sort_by_key(degree);
    for mut root in roots {
        let first = order.len();
        let mut depth = 0;
        // The breadth-first search restarts from its farthest node until the depth stops growing,
        // which finds a pseudo-peripheral root.
        while level[root] == UNSEEN {
            level[root] = 0;
            order.push(root);
            let mut next = first;
            while let Some(&node) = order.get(next) {
                let known = order.len();
                for &neighbour in a.rows_of(node) {
                    if level[neighbour] == UNSEEN {
                        level[neighbour] = level[node] + 1;
                        order.push(neighbour);
                    }
                }
                order[known..].sort_by_key(degree);
                next += 1;
            }
            let reached = level[order[next - 1]];
            if reached > depth {
                let farthest =
                    order[first..].iter().copied().filter(|&node| level[node] == reached);
                (root, depth) = (farthest.min_by_key(degree).unwrap_or(root), reached);
                order.drain(first..).for_each(|node| level[node] = UNSEEN);
            }
        }
    }
    order.reverse();
    Ok(order)
}
