//! QR factorisation.

use nalgebra::DMatrix;

use super::field::{
    Field, SMALL_ORDER, all_finite, column, from_view, identity, prepare_decomposition, view,
    view_mut,
};
use super::norms::euclidean_norm;
use super::product::{Form, multiply, product};
use super::reflector::{Reflector, accumulate};
use super::verify::{agree, is_orthonormal, probe};
use crate::error::Result;
use crate::limits;

pub struct Qr<T> {
    pub q: DMatrix<T>,
    pub r: DMatrix<T>,
}

/// `a = q * r`. With `economy`, `q` has no more columns than `a`.
pub fn qr<T: Field>(a: &DMatrix<T>, economy: bool) -> Result<Qr<T>> {
    if a.nrows().min(a.ncols()) > SMALL_ORDER
        && all_finite(a)
        && let Some(factors) = checked_blocked_qr(a, economy)?
    {
        return Ok(factors);
    }
    let mut r = a.clone();
    let reflectors = eliminate(&mut r);
    assemble(r, &reflectors, economy)
}

/// `a(:, order) = q * r`, with the diagonal of `r` falling in magnitude.
pub fn pivoted_qr<T: Field>(a: &DMatrix<T>, economy: bool) -> Result<(Qr<T>, Vec<usize>)> {
    let mut r = a.clone();
    let mut order: Vec<usize> = (0..a.ncols()).collect();
    let mut reflectors = Vec::new();
    for k in 0..a.nrows().min(a.ncols()) {
        limits::check_interrupt()?;
        let norms = (k..a.ncols()).map(|j| (j, euclidean_norm(&column(&r, j)[k..])));
        let (best, _) =
            norms.fold((k, 0.0), |best, next| if next.1 > best.1 { next } else { best });
        r.swap_columns(k, best);
        order.swap(k, best);
        reflectors.push(Reflector::eliminate(&mut r, k, k));
    }
    Ok((assemble(r, &reflectors, economy)?, order))
}

/// Factors a tall `a = q * r`, and returns the square `r` and `q' * b`.
pub(super) fn reduce_to_triangle<T: Field>(
    a: &DMatrix<T>,
    b: &DMatrix<T>,
) -> Result<(DMatrix<T>, DMatrix<T>)> {
    if a.ncols() > SMALL_ORDER {
        let Qr { q, r } = qr(a, true)?;
        return Ok((r, product(&q, Form::Adjoint, b, Form::Plain)?));
    }
    let mut r = a.clone();
    let mut projected = b.clone();
    for reflector in eliminate(&mut r) {
        reflector.apply_adjoint(&mut projected, 0..b.ncols());
    }
    Ok((r.rows(0, a.ncols()).into_owned(), projected.rows(0, a.ncols()).into_owned()))
}

fn eliminate<T: Field>(a: &mut DMatrix<T>) -> Vec<Reflector<T>> {
    (0..a.nrows().min(a.ncols())).map(|k| Reflector::eliminate(a, k, k)).collect()
}

fn assemble<T: Field>(r: DMatrix<T>, reflectors: &[Reflector<T>], economy: bool) -> Result<Qr<T>> {
    let inner = if economy { reflectors.len() } else { r.nrows() };
    Ok(Qr { q: accumulate(reflectors, r.nrows(), inner)?, r: r.rows(0, inner).into_owned() })
}

/// faer's blocked QR, or `None` if it fails the residual and orthogonality checks. faer skips
/// columns that it takes to be dependent.
fn checked_blocked_qr<T: Field>(a: &DMatrix<T>, economy: bool) -> Result<Option<Qr<T>>> {
    let factors = blocked_qr(a, economy)?;
    let x = probe(a.ncols());
    let image = multiply(&factors.q, &multiply(&factors.r, &x)?)?;
    let is_accurate = agree(&image, &multiply(a, &x)?, euclidean_norm(a.as_slice()))
        && is_orthonormal(&factors.q)?;
    Ok(is_accurate.then_some(factors))
}

fn blocked_qr<T: Field>(a: &DMatrix<T>, economy: bool) -> Result<Qr<T>> {
    use faer::dyn_stack::{MemBuffer, MemStack};
    use faer::linalg::householder::{
        apply_block_householder_sequence_on_the_left_in_place_scratch as scratch_for,
        apply_block_householder_sequence_on_the_left_in_place_with_conj as apply_sequence,
    };

    let (rows, columns) = a.shape();
    let inner = if economy { rows.min(columns) } else { rows };
    let mut q = identity(rows, inner)?;
    prepare_decomposition(rows, columns);
    let factors = view(a).qr();
    let mut scratch = MemBuffer::new(scratch_for::<T>(rows, factors.Q_coeff().nrows(), inner));
    let par = faer::get_global_parallelism();
    let stack = MemStack::new(&mut scratch);
    apply_sequence(
        factors.Q_basis(),
        factors.Q_coeff(),
        faer::Conj::No,
        view_mut(&mut q),
        par,
        stack,
    );
    let mut r = from_view(factors.thin_R())?.resize_vertically(inner, T::zero());
    // faer leaves a complex diagonal in `r`, which is made real to match LAPACK.
    for k in (0..rows.min(columns)).filter(|_| T::COMPLEX) {
        let phase = r[(k, k)].phase();
        r.row_mut(k).apply(|x| *x *= phase.conjugate());
        r[(k, k)] = T::from_real(r[(k, k)].real());
        q.column_mut(k).apply(|x| *x *= phase);
    }
    Ok(Qr { q, r })
}
