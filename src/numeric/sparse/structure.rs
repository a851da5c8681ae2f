//! What follows from where a matrix's entries are: matchings, block forms and elimination trees.

use std::collections::VecDeque;

use super::Pattern;
use crate::error::Result;
use crate::limits::{check_interrupt, try_collect, try_filled, try_push};

/// As many entries as possible of which no two share a row or a column.
pub struct Matching {
    pub row_of: Vec<Option<usize>>,
    pub column_of: Vec<Option<usize>>,
}

impl Matching {
    /// Keeps a full diagonal, and otherwise looks for augmenting paths breadth first.
    pub fn new(a: &Pattern) -> Result<Self> {
        let mut row_of = try_filled(None, a.cols)?;
        let mut column_of = try_filled(None, a.rows)?;
        let has_diagonal = (0..a.rows.min(a.cols)).all(|k| a.find(k, k).is_some());
        // For each row, the column from which a search reached it.
        let mut reached_from = try_filled(None, a.rows)?;
        let mut reached = Vec::new();
        let mut queue = VecDeque::new();
        for start in 0..a.cols {
            check_interrupt()?;
            if has_diagonal {
                row_of[start] = column_of.get_mut(start).map(|column| *column.insert(start));
                continue;
            }
            queue.clear();
            queue.push_back(start);
            let mut free = None;
            while let (None, Some(col)) = (free, queue.pop_front()) {
                for &row in a.rows_of(col) {
                    if reached_from[row].is_none() {
                        reached_from[row] = Some(col);
                        reached.push(row);
                        queue.extend(column_of[row]);
                        free = free.or(column_of[row].is_none().then_some(row));
                    }
                }
            }
            // No later path can pass through the rows of a failed search, so they stay marked.
            let has_failed = free.is_none();
            while let Some((row, col)) = free.and_then(|row| Some((row, reached_from[row]?))) {
                column_of[row] = Some(col);
                free = row_of[col].replace(row);
            }
            reached.drain(..).filter(|_| !has_failed).for_each(|row| reached_from[row] = None);
        }
        Ok(Self { row_of, column_of })
    }
}

/// The Dulmage-Mendelsohn decomposition: `a(rows, columns)` is block upper triangular.
#[derive(Default)]
pub struct BlockForm {
    pub rows: Vec<usize>,
    pub columns: Vec<usize>,
    /// Where each block starts, and then the size.
    pub row_starts: Vec<usize>,
    pub column_starts: Vec<usize>,
    /// The same for the four coarse sets of rows and of columns.
    pub coarse_rows: [usize; 5],
    pub coarse_columns: [usize; 5],
}

/// Marks the columns that alternating paths reach from the unmatched ones.
fn reachable(
    a: &Pattern,
    row_of: &[Option<usize>],
    column_of: &[Option<usize>],
) -> Result<Vec<bool>> {
    let mut marks = try_collect(row_of.iter().map(Option::is_none))?;
    let mut waiting = try_collect((0..a.cols).filter(|&col| marks[col]))?;
    while let Some(col) = waiting.pop() {
        let next = a.rows_of(col).iter().filter_map(|&row| column_of[row]);
        waiting.extend(next.filter(|&next| !std::mem::replace(&mut marks[next], true)));
    }
    Ok(marks)
}

/// Walks depth first from `start` over unvisited nodes, and appends each once it is finished.
fn finish_from<I: Iterator<Item = usize>>(
    start: usize,
    successors: impl Fn(usize) -> I,
    is_visited: &mut [bool],
    finished: &mut Vec<usize>,
) {
    if std::mem::replace(&mut is_visited[start], true) {
        return;
    }
    let mut stack = vec![(start, successors(start))];
    while let Some((node, rest)) = stack.last_mut() {
        match rest.find(|&next| !std::mem::replace(&mut is_visited[next], true)) {
            Some(next) => stack.push((next, successors(next))),
            None => {
                finished.push(*node);
                stack.pop();
            }
        }
    }
}

impl BlockForm {
    pub fn new(a: &Pattern, transposed: &Pattern) -> Result<Self> {
        let Matching { row_of, column_of } = Matching::new(a)?;
        let in_wide = reachable(a, &row_of, &column_of)?;
        let in_tall = reachable(transposed, &column_of, &row_of)?;
        let is_tall = |col: usize| row_of[col].is_some_and(|row| in_tall[row]);
        let mut form = Self::default();
        let columns = &mut form.columns;
        columns.extend((0..a.cols).filter(|&col| row_of[col].is_none()));
        let unmatched = columns.len();
        columns.extend((0..a.cols).filter(|&col| in_wide[col] && row_of[col].is_some()));
        let wide = columns.len();

        // The blocks of the square part are its strong components, by Kosaraju's algorithm.
        let mut is_visited = try_collect((0..a.cols).map(|col| in_wide[col] || is_tall(col)))?;
        let mut is_placed = is_visited.clone();
        let mut finished = Vec::new();
        let to_right = |col: usize| {
            row_of[col].into_iter().flat_map(|row| transposed.rows_of(row).iter().copied())
        };
        let to_left = |col: usize| a.rows_of(col).iter().filter_map(|&row| column_of[row]);
        (0..a.cols)
            .rev()
            .for_each(|col| finish_from(col, to_right, &mut is_visited, &mut finished));
        let mut starts = Vec::from_iter((wide > 0).then_some(0));
        for col in finished.into_iter().rev() {
            let start = columns.len();
            finish_from(col, to_left, &mut is_placed, columns);
            columns[start..].sort_unstable();
            starts.extend((columns.len() > start).then_some(start));
        }
        let square = columns.len();
        columns.extend((0..a.cols).filter(|&col| is_tall(col)));

        form.rows.extend(columns.iter().filter_map(|&col| row_of[col]));
        let rank = form.rows.len();
        form.rows.extend((0..a.rows).filter(|&row| column_of[row].is_none()));
        starts.extend((rank < a.rows).then_some(square));
        let row_starts = starts.iter().map(|start| start.saturating_sub(unmatched));
        form.row_starts = row_starts.chain([a.rows]).collect();
        form.column_starts = starts.into_iter().chain([a.cols]).collect();
        form.coarse_columns = [0, unmatched, wide, square, a.cols];
        form.coarse_rows = [0, wide - unmatched, square - unmatched, rank, a.rows];
        Ok(form)
    }
}

/// The elimination tree of a symmetric matrix, of which only the upper triangle is read.
pub struct EliminationTree {
    pub parents: Vec<Option<usize>>,
}

impl EliminationTree {
    pub fn new(a: &Pattern) -> Result<Self> {
        let mut parents = try_filled(None, a.cols)?;
        let mut ancestors = try_filled(None, a.cols)?;
        for (mut node, col) in a.positions() {
            while node < col {
                node = ancestors[node].replace(col).unwrap_or_else(|| *parents[node].insert(col));
            }
        }
        Ok(Self { parents })
    }

    /// The nodes, each after its children.
    pub fn postorder(&self) -> Result<Vec<usize>> {
        let n = self.parents.len();
        let mut children = try_filled(Vec::new(), n + 1)?;
        (0..n).for_each(|node| children[self.parents[node].unwrap_or(n)].push(node));
        let mut order = Vec::new();
        let below = |node: usize| children[node].iter().copied();
        finish_from(n, below, &mut try_filled(false, n + 1)?, &mut order);
        order.pop();
        Ok(order)
    }

    /// The number of nodes on the longest path from a leaf to a root.
    pub fn height(&self) -> Result<usize> {
        let mut depths = try_filled(1, self.parents.len())?;
        for (node, parent) in self.parents.iter().enumerate().rev() {
            depths[node] += parent.map_or(0, |parent| depths[parent]);
        }
        Ok(depths.into_iter().max().unwrap_or(0))
    }

    /// The number of entries in each row of the upper Cholesky factor of `a`, and if it
    /// `keeps_entries`, their places.
    pub fn fill(&self, a: &Pattern, keeps_entries: bool) -> Result<(Vec<usize>, Vec<[usize; 2]>)> {
        let mut counts = try_filled(0, a.cols)?;
        let mut entries = Vec::new();
        let mut last_column = try_filled(usize::MAX, a.cols)?;
        for col in 0..a.cols {
            check_interrupt()?;
            for &row in std::iter::once(&col).chain(a.rows_of(col)).filter(|&&row| row <= col) {
                let mut node = Some(row);
                while let Some(row) = node.filter(|&row| last_column[row] != col) {
                    last_column[row] = col;
                    counts[row] += 1;
                    if keeps_entries {
                        try_push(&mut entries, [row, col])?;
                    }
                    node = self.parents[row].filter(|_| row < col);
                }
            }
        }
        Ok((counts, entries))
    }
}
