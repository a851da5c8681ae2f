//! `A \ B` for a sparse `A` of any shape and rank.

use nalgebra::DMatrix;

use super::factored::scattered;
use super::supernodal::{Method, Supernodal};
use super::{Columns, Csc, Factored, Qr, Scalar, adjoint_times_dense, column_minimum_degree, times_dense};
use crate::error::Result;
use crate::limits::try_collect;
use crate::numeric::linalg::{Solution, euclidean_norm, zeros};

/// The most elements in a block of sparse right sides that is solved as full columns.
const BLOCK_ELEMENTS: usize = 1 << 22;

struct Solver<'a, T: Scalar> {
    a: &'a Csc<'a, T>,
    route: Route<'a, T>,
    ill_conditioned: Option<f64>,
}

enum Route<'a, T: Scalar> {
    Square(Factored<'a, T>),
    /// Nearly singular. The factors still serve where they give a small residual.
    Doubtful(Factored<'a, T>),
    FullRank(Supernodal),
    /// Rotations find the rank, and give zero for each unknown whose column depends on earlier ones.
    Deficient,
    Wide,
}

impl<'a, T: Scalar> Solver<'a, T> {
    fn new(a: &'a Csc<'a, T>) -> Result<Self> {
        let (route, ill_conditioned) = if a.rows < a.cols {
            (Route::Wide, None)
        } else if a.rows > a.cols {
            (full_rank_qr(a)?.map_or(Route::Deficient, Route::FullRank), None)
        } else if let Some(factored) = Factored::new(a.borrowed())? {
            match factored.ill_conditioned()? {
                None => (Route::Square(factored), None),
                rcond => (Route::Doubtful(factored), rcond),
            }
        } else {
            (Route::Deficient, Some(0.0))
        };
        Ok(Self { a, route, ill_conditioned })
    }

    fn solve(&self, mut b: DMatrix<T>) -> Result<DMatrix<T>> {
        match &self.route {
            Route::Square(factored) => factored.solve(b.as_mut_slice(), false).map(|()| b),
            Route::Doubtful(factored) => {
                let mut x = b.clone();
                factored.solve(x.as_mut_slice(), false)?;
                let (image, n) = (times_dense(self.a, &x)?, self.a.rows);
                let mut columns = b.as_slice().chunks(n).zip(image.as_slice().chunks(n));
                let is_solved = columns.all(|(b, image)| {
                    let bound = 1e-6 * euclidean_norm(b);
                    b.iter().zip(image).all(|(&x, &y)| (x - y).norm1() <= bound)
                });
                if is_solved { Ok(x) } else { basic_solution(self.a, &b) }
            }
            Route::FullRank(qr) => {
                qr.solve(b.as_mut_slice(), self.a.rows, false).map(|()| b.rows(0, self.a.cols).into_owned())
            }
            Route::Deficient => basic_solution(self.a, &b),
            Route::Wide => shortest_solution(self.a, b),
        }
    }
}

/// faer's QR does not reveal the rank, so it must first recover a known solution.
fn full_rank_qr<T: Scalar>(a: &Csc<T>) -> Result<Option<Supernodal>> {
    let sizes = a.column_sizes()?;
    if sizes.is_empty() || sizes.contains(&0.0) {
        return Ok(None);
    }
    let Some(qr) = Supernodal::new(a, Method::Qr)? else { return Ok(None) };
    let known = DMatrix::from_fn(a.cols, 1, |k, _| T::from_real(scattered(k) / sizes[k]));
    let mut found = times_dense(a, &known)?;
    qr.solve(found.as_mut_slice(), a.rows, false)?;
    Ok(known.iter().zip(found.iter()).all(|(&x, &y)| (x - y).norm1() < 1e-4 * x.norm1()).then_some(qr))
}

fn basic_solution<T: Scalar>(a: &Csc<T>, b: &DMatrix<T>) -> Result<DMatrix<T>> {
    Qr::new(a, column_minimum_degree(a)?, b)?.solution()
}

/// `x = A' * y` with `R' * R * y = b`, where `R` comes from `A'`.
fn shortest_solution<T: Scalar>(a: &Csc<T>, mut b: DMatrix<T>) -> Result<DMatrix<T>> {
    let adjoint = a.adjoint()?;
    let qr = Qr::new(&adjoint, column_minimum_degree(&adjoint)?, &zeros(a.cols, 0)?)?;
    if qr.rank() < a.rows {
        b = times_dense(a, &basic_solution(a, &b)?)?;
    }
    let x = adjoint_times_dense(a, &qr.solve_normal(&b)?)?;
    let correction = adjoint_times_dense(a, &qr.solve_normal(&(b - times_dense(a, &x)?))?)?;
    Ok(x + correction)
}

/// For equal numbers of rows. It minimises the residual where there is no exact solution.
pub fn solve<T: Scalar>(a: &Csc<T>, b: &DMatrix<T>) -> Result<Solution<T>> {
    let solver = Solver::new(a)?;
    let copy = DMatrix::from_vec(b.nrows(), b.ncols(), try_collect(b.as_slice().iter().copied())?);
    Ok(Solution { x: solver.solve(copy)?, ill_conditioned: solver.ill_conditioned })
}

/// As [`solve`], with the reciprocal condition number of a singular matrix second.
pub fn solve_sparse<T: Scalar>(a: &Csc<T>, b: &Csc<T>) -> Result<(Csc<'static, T>, Option<f64>)> {
    if a.rows == a.cols && a.bandwidths() == (0, 0) {
        let quotients = b.rewritten(|row, _, x| a.find(row, row).map_or(T::zero(), |at| x.over(a.values[at])))?;
        return Ok((quotients, (a.nnz() < a.rows).then_some(0.0)));
    }
    let (solver, mut result, mut done) = (Solver::new(a)?, Columns::new(a.cols, b.cols, b.nnz())?, 0);
    let used: Vec<usize> = (0..b.cols).filter(|&col| !b.range(col).is_empty()).collect();
    for block in used.chunks((BLOCK_ELEMENTS / a.rows.max(a.cols).max(1)).max(1)) {
        let mut sides = zeros(a.rows, block.len())?;
        block.iter().enumerate().for_each(|(k, &col)| b.column(col).for_each(|(row, x)| sides[(row, k)] = x));
        for (&col, x) in block.iter().zip(solver.solve(sides)?.as_slice().chunks(a.cols.max(1))) {
            (done..col).for_each(|_| result.end_column());
            result.push_dense(x)?;
            done = col + 1;
        }
    }
    Ok((result.finish(), solver.ill_conditioned))
}
