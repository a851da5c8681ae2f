//! Eigenvalues and eigenvectors of symmetric and Hermitian matrices.

use faer::Side;
use nalgebra::DMatrix;

use super::field::{Field, SMALL_ORDER, from_view, iterate, zeros};
use super::rotation::{ROUNDOFF, Walk, givens, symmetric_pair, turn};
use super::scaling::magnitude;
use super::schur::{Similar, hessenberg};
use super::verify::{is_orthonormal, maps_onto};
use crate::error::{Result, bail};
use crate::limits::check_interrupt;

/// The eigenvalues of a finite Hermitian matrix in rising order, and its eigenvectors if they are
/// wanted.
pub fn hermitian_eigen<T: Field>(
    a: &DMatrix<T>,
    want_vectors: bool,
) -> Result<(Vec<f64>, DMatrix<T>)> {
    let order = a.nrows();
    let scale = magnitude(a);
    let a = &a.unscale(scale);
    let (mut values, vectors) = if order > SMALL_ORDER
        && let Some(found) = divide_and_conquer(a, want_vectors)?
    {
        found
    } else {
        // Reducing from the last column to the first is what settles the signs of the vectors.
        let reversed = |a: &DMatrix<T>| {
            DMatrix::from_iterator(order, order, a.as_slice().iter().rev().copied())
        };
        let Similar { basis, form } = hessenberg(&reversed(a))?;
        let mut tridiagonal = Tridiagonal {
            diagonal: (0..order).rev().map(|i| form[(i, i)].real()).collect(),
            links: (1..order).rev().map(|i| form[(i, i - 1)].real()).collect(),
            vectors: if want_vectors { reversed(&basis) } else { zeros(0, order)? },
        };
        tridiagonal.diagonalize()?;
        (tridiagonal.diagonal, tridiagonal.vectors)
    };
    values.iter_mut().for_each(|value| *value *= scale);
    Ok((values, vectors))
}

/// faer's method. `None` if it fails, or if its result does not pass the checks.
fn divide_and_conquer<T: Field>(
    a: &DMatrix<T>,
    want_vectors: bool,
) -> Result<Option<(Vec<f64>, DMatrix<T>)>> {
    let is_ordered = |values: &[f64]| values.is_sorted() && values[0].is_finite();
    if !want_vectors {
        let values = iterate(a, |a| a.self_adjoint_eigenvalues(Side::Lower))?.ok();
        return Ok(values.filter(|values| is_ordered(values)).zip(Some(zeros(0, a.ncols())?)));
    }
    let Ok(parts) = iterate(a, |a| a.self_adjoint_eigen(Side::Lower))? else { return Ok(None) };
    let values: Vec<f64> = parts.S().column_vector().iter().map(|value| value.real()).collect();
    let vectors = from_view(parts.U())?;
    let is_sound = is_ordered(&values)
        && is_orthonormal(&vectors)?
        && maps_onto(a, &vectors, &vectors, |k| T::from_real(values[k]))?;
    Ok(is_sound.then_some((values, vectors)))
}

struct Tridiagonal<T> {
    diagonal: Vec<f64>,
    links: Vec<f64>,
    vectors: DMatrix<T>,
}

impl<T: Field> Tridiagonal<T> {
    fn diagonalize(&mut self) -> Result<()> {
        let order = self.diagonal.len();
        let mut first = 0;
        while first < order {
            let last = (first..order - 1).find(|&i| self.is_negligible(i)).unwrap_or(order - 1);
            // Eigenvalues appear at the smaller end of the block.
            let downward = self.diagonal[last].abs() >= self.diagonal[first].abs();
            self.diagonalize_block(
                Walk { from: if downward { first } else { last }, downward },
                last - first,
            )?;
            first = last + 1;
        }
        for i in 0..order {
            let least =
                (i..order).fold(
                    i,
                    |least, j| if self.diagonal[j] < self.diagonal[least] { j } else { least },
                );
            self.diagonal.swap(i, least);
            self.vectors.swap_columns(i, least);
        }
        Ok(())
    }

    fn is_negligible(&self, link: usize) -> bool {
        let scale =
            (ROUNDOFF * ROUNDOFF * self.diagonal[link].abs()) * self.diagonal[link + 1].abs();
        self.links[link].powi(2) <= scale + f64::MIN_POSITIVE
    }

    fn diagonalize_block(&mut self, walk: Walk, steps: usize) -> Result<()> {
        let mut done = 0;
        let mut sweeps = 0;
        while done < steps {
            let end = (done..steps).find(|&k| self.is_negligible(walk.link(k))).unwrap_or(steps);
            if end < steps {
                self.links[walk.link(end)] = 0.0;
            }
            if end > done + 1 {
                check_interrupt()?;
                sweeps += 1;
                if sweeps > 60 * steps {
                    bail!("eig: failed to converge");
                }
                self.sweep(Walk { from: walk.node(done), ..walk }, end - done);
                continue;
            }
            if end > done {
                let i = walk.link(done);
                let (values, (c, s)) =
                    symmetric_pair(self.diagonal[i], self.links[i], self.diagonal[i + 1]);
                self.diagonal[i..i + 2].copy_from_slice(&values);
                turn(&mut self.vectors, (i, i + 1), c, s);
            }
            done = end + 1;
        }
        Ok(())
    }

    /// One implicit QL step with Wilkinson's shift, from the far end of `walk` back to its start.
    fn sweep(&mut self, walk: Walk, steps: usize) {
        let d = &mut self.diagonal;
        let e = &mut self.links;
        let head = d[walk.from];
        let link = e[walk.link(0)];
        let slope = (d[walk.node(1)] - head) / (2.0 * link);
        let mut g = d[walk.node(steps)] - head + link / (slope + slope.hypot(1.0).copysign(slope));
        let mut c = 1.0;
        let mut s = 1.0;
        let mut correction = 0.0;
        for k in (0..steps).rev() {
            let bulge = s * e[walk.link(k)];
            let kept = c * e[walk.link(k)];
            let length;
            (c, s, length) = givens(g, bulge);
            if k + 1 < steps {
                e[walk.link(k + 1)] = length;
            }
            g = d[walk.node(k + 1)] - correction;
            let r = (d[walk.node(k)] - g) * s + 2.0 * c * kept;
            correction = s * r;
            d[walk.node(k + 1)] = g + correction;
            g = c * r - kept;
            turn(&mut self.vectors, walk.pair(k), c, -s);
        }
        d[walk.from] -= correction;
        e[walk.link(0)] = g;
    }
}
