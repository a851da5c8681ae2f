//! `A \ B` for a sparse `A` of any shape and rank.

use nalgebra::DMatrix;

use super::supernodal::{Method, Supernodal};
use super::{
    Columns, Csc, Factored, Qr, Scalar, adjoint_times_dense, column_minimum_degree, product,
    times_dense,
};
use crate::error::Result;
use crate::limits::try_collect;
use crate::numeric::linalg::{euclidean_norm, scattered, zeros};

/// Sparse right-hand sides are solved in dense blocks of at most this many elements.
const BLOCK_ELEMENTS: usize = 1 << 22;
/// Above this reciprocal condition number of `A * A'`, iterative refinement recovers the accuracy
/// that forming it loses.
const LEAST_GRAM_RCOND: f64 = 1e-10;

/// A factored matrix of any shape. It gives a least-squares solution if there is no exact one.
/// Right-hand sides must have as many rows as the matrix.
pub struct Solver<'a, T: Scalar> {
    a: Csc<'a, T>,
    strategy: Strategy<'a, T>,
    /// The reciprocal condition number, where a square matrix is singular to machine precision.
    pub ill_conditioned: Option<f64>,
}

enum Strategy<'a, T: Scalar> {
    Square(Factored<'a, T>),
    /// The matrix is nearly singular. Its factors are still used if they give a small residual.
    IllConditioned(Factored<'a, T>),
    Tall(Supernodal),
    /// The matrix is rank-deficient. Givens QR gives a basic solution, with zero for each dependent
    /// column.
    RankDeficient,
    /// The factors of `A * A'`.
    Wide(Factored<'a, T>),
    /// The QR factors of `A'`.
    WideIllConditioned(Qr<T>),
}

impl<'a, T: Scalar> Solver<'a, T> {
    pub fn new(a: Csc<'a, T>) -> Result<Self> {
        let (strategy, ill_conditioned) = if a.rows < a.cols {
            (wide_strategy(&a)?, None)
        } else if a.rows > a.cols {
            (full_rank_qr(&a)?.map_or(Strategy::RankDeficient, Strategy::Tall), None)
        } else if let Some(factored) = Factored::new(a.clone())? {
            match factored.ill_conditioned()? {
                None => (Strategy::Square(factored), None),
                rcond => (Strategy::IllConditioned(factored), rcond),
            }
        } else {
            (Strategy::RankDeficient, Some(0.0))
        };
        Ok(Self { a, strategy, ill_conditioned })
    }

    pub fn solve(&self, b: &DMatrix<T>) -> Result<DMatrix<T>> {
        match &self.strategy {
            Strategy::Square(factored) => solved(factored, b),
            Strategy::IllConditioned(factored) => {
                // Badly scaled unknowns lose accuracy, which a step of iterative refinement
                // recovers.
                let mut x = solved(factored, b)?;
                let correction = solved(factored, &(b - times_dense(&self.a, &x)?))?;
                if x.iter().zip(&correction).all(|(x, change)| change.norm1() <= 0.01 * x.norm1()) {
                    x += correction;
                }
                let image = times_dense(&self.a, &x)?;
                let n = self.a.rows;
                let is_solved =
                    b.as_slice().chunks(n).zip(image.as_slice().chunks(n)).all(|(b, image)| {
                        let bound = 1e-6 * euclidean_norm(b);
                        b.iter().zip(image).all(|(&x, &y)| (x - y).norm1() <= bound)
                    });
                if is_solved { Ok(x) } else { self.basic_solution(b) }
            }
            Strategy::Tall(qr) => {
                let mut x = copied(b)?;
                qr.solve(x.as_mut_slice(), self.a.rows, false)
                    .map(|()| x.rows(0, self.a.cols).into_owned())
            }
            Strategy::RankDeficient => self.basic_solution(b),
            Strategy::Wide(gram) => self.minimum_norm_solution(b, &|b| solved(gram, b)),
            Strategy::WideIllConditioned(qr) if qr.rank() == self.a.rows => {
                self.minimum_norm_solution(b, &|b| qr.solve_normal(b))
            }
            Strategy::WideIllConditioned(qr) => {
                let reachable = times_dense(&self.a, &self.basic_solution(b)?)?;
                self.minimum_norm_solution(&reachable, &|b| qr.solve_normal(b))
            }
        }
    }

    pub fn solve_sparse(&self, b: &Csc<T>) -> Result<Csc<'static, T>> {
        let a = &self.a;
        if a.rows == a.cols && a.bandwidths() == (0, 0) {
            return b.rewritten(|row, _, x| {
                a.find(row, row).map_or(T::zero(), |at| x.over(a.values[at]))
            });
        }
        let mut result = Columns::new(a.cols, b.cols, b.nnz())?;
        let mut done = 0;
        let used: Vec<usize> = (0..b.cols).filter(|&col| !b.range(col).is_empty()).collect();
        for block in used.chunks((BLOCK_ELEMENTS / a.rows.max(a.cols).max(1)).max(1)) {
            let mut sides = zeros(a.rows, block.len())?;
            block
                .iter()
                .enumerate()
                .for_each(|(k, &col)| b.column(col).for_each(|(row, x)| sides[(row, k)] = x));
            for (&col, x) in block.iter().zip(self.solve(&sides)?.as_slice().chunks(a.cols.max(1)))
            {
                (done..col).for_each(|_| result.end_column());
                result.push_dense(x)?;
                done = col + 1;
            }
        }
        Ok(result.finish())
    }

    fn basic_solution(&self, b: &DMatrix<T>) -> Result<DMatrix<T>> {
        Qr::new(&self.a, column_minimum_degree(&self.a)?, b)?.solution()
    }

    /// The minimum-norm solution `A' * y`, where `A * A' * y = b`, with two steps of iterative
    /// refinement.
    fn minimum_norm_solution(
        &self,
        b: &DMatrix<T>,
        solve_gram: &dyn Fn(&DMatrix<T>) -> Result<DMatrix<T>>,
    ) -> Result<DMatrix<T>> {
        let mut x = zeros(self.a.cols, b.ncols())?;
        for _ in 0..3 {
            x += adjoint_times_dense(&self.a, &solve_gram(&(b - times_dense(&self.a, &x)?))?)?;
        }
        Ok(x)
    }
}

fn copied<T: Scalar>(b: &DMatrix<T>) -> Result<DMatrix<T>> {
    Ok(DMatrix::from_vec(b.nrows(), b.ncols(), try_collect(b.as_slice().iter().copied())?))
}

fn solved<T: Scalar>(factored: &Factored<T>, b: &DMatrix<T>) -> Result<DMatrix<T>> {
    let mut x = copied(b)?;
    factored.solve(x.as_mut_slice(), false).map(|()| x)
}

fn wide_strategy<T: Scalar>(a: &Csc<T>) -> Result<Strategy<'static, T>> {
    let adjoint = a.adjoint()?;
    match Factored::new(product(a, &adjoint)?)? {
        Some(gram) if a.rows == 0 || gram.rcond()? > LEAST_GRAM_RCOND => Ok(Strategy::Wide(gram)),
        _ => Qr::new(&adjoint, column_minimum_degree(&adjoint)?, &zeros(a.cols, 0)?)
            .map(Strategy::WideIllConditioned),
    }
}

/// faer's QR factors, or `None` if `a` seems rank-deficient. faer does not reveal the rank, so the
/// test is whether the factors recover a known solution.
fn full_rank_qr<T: Scalar>(a: &Csc<T>) -> Result<Option<Supernodal>> {
    let sizes = a.column_sizes()?;
    if sizes.is_empty() || sizes.contains(&0.0) {
        return Ok(None);
    }
    let Some(qr) = Supernodal::new(a, Method::Qr)? else { return Ok(None) };
    let known = DMatrix::from_fn(a.cols, 1, |k, _| T::from_real(scattered(k) / sizes[k]));
    let mut found = times_dense(a, &known)?;
    qr.solve(found.as_mut_slice(), a.rows, false)?;
    Ok(known
        .iter()
        .zip(found.iter())
        .all(|(&x, &y)| (x - y).norm1() < 1e-4 * x.norm1())
        .then_some(qr))
}
