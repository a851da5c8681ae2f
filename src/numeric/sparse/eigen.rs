//! A few eigenvalues of a large operator, by the Krylov-Schur method: Lanczos or Arnoldi with thick
//! restarts.

use nalgebra::DMatrix;
use num_complex::Complex64;

use super::iterative::add;
use super::{Operator, Scalar};
use crate::error::{Result, bail};
use crate::limits::check_interrupt;
use crate::numeric::linalg::{
    self, Eigen, Form, Similar, dot, multiply, product, scattered, zeros,
};

/// The tolerance for the first unwanted Ritz value, which must converge too to show that no wanted
/// eigenvalue was missed.
const CHECK_TOLERANCE: f64 = 1e-4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wanted {
    LargestMagnitude,
    Nearest(Complex64),
    LargestReal,
    SmallestReal,
    LargestImaginary,
    SmallestImaginary,
    BothEnds,
}

impl Wanted {
    /// Sorts the indices of `values` by this criterion, the best first. For a real matrix the two
    /// members of a conjugate pair rank together.
    pub fn ranking(self, values: &[Complex64], is_real: bool) -> Vec<usize> {
        let height = |z: Complex64| if is_real { z.im.abs() } else { z.im };
        let key = |z: Complex64| match self {
            Self::LargestMagnitude => (-z.norm(), z.im),
            Self::Nearest(shift) => ((z - shift).norm(), -z.im),
            Self::LargestReal | Self::BothEnds => (-z.re, z.im),
            Self::SmallestReal => (z.re, z.im),
            Self::LargestImaginary => (-height(z), z.im),
            Self::SmallestImaginary => (height(z), -z.im),
        };
        let mut order: Vec<usize> = (0..values.len()).collect();
        order.sort_by(|&i, &j| {
            let a = key(values[i]);
            let b = key(values[j]);
            a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1))
        });
        match self {
            Self::BothEnds => (0..order.len())
                .map(|k| order[if k % 2 == 0 { k / 2 } else { order.len() - 1 - k / 2 }])
                .collect(),
            _ => order,
        }
    }
}

pub struct Search<'a, T> {
    pub apply: Operator<'a, T>,
    /// The positive definite matrix of the inner product, where that is not the identity.
    pub weight: Option<Operator<'a, T>>,
    pub is_hermitian: bool,
    pub order: usize,
    /// The number of eigenvalues to find, from 1 to the order.
    pub count: usize,
    pub wanted: Wanted,
    pub tolerance: f64,
    pub max_restarts: usize,
    pub basis_size: Option<usize>,
    pub start: Option<DMatrix<T>>,
}

/// The Krylov decomposition `A * V(:, 1:size) = V * H`, as far as it has been built.
struct Krylov<'a, T> {
    search: &'a Search<'a, T>,
    size: usize,
    v: DMatrix<T>,
    h: DMatrix<T>,
    draws: usize,
}

/// The wanted eigenpairs, the most wanted first, and whether each has converged.
pub fn few_eigenvalues<T: Scalar>(search: &Search<T>) -> Result<(Eigen, Vec<bool>)> {
    let n = search.order;
    let count = search.count;
    let size = search.basis_size.unwrap_or(2 * count + 20).max(count + 5).min(n);
    let mut krylov =
        Krylov { search, size, v: zeros(n, size + 1)?, h: zeros(size + 1, size)?, draws: 0 };
    match &search.start {
        Some(start) if krylov.orthogonalize(0, start.clone())?.1 > 0.0 => {}
        _ => krylov.append_random(0)?,
    }
    let mut built = 0;
    let mut restarts = 0;
    let mut to_confirm = None::<Vec<Complex64>>;
    loop {
        krylov.expand(built)?;
        restarts += 1;
        let ritz = linalg::eigen(&krylov.projection(), true, false)?;
        let ranking = search.wanted.ranking(&ritz.values, !T::COMPLEX);
        let noise =
            8.0 * f64::EPSILON * ritz.values.iter().fold(0.0, |most: f64, z| most.max(z.norm()));
        let is_within = |k: usize, tolerance: f64| {
            let residual =
                krylov.h[(size, size - 1)].modulus() * ritz.vectors[(size - 1, k)].norm();
            residual <= noise.max(tolerance * ritz.values[k].norm())
        };
        let converged: Vec<bool> =
            ranking[..count].iter().map(|&k| is_within(k, search.tolerance)).collect();
        let values: Vec<Complex64> = ranking[..count].iter().map(|&k| ritz.values[k]).collect();
        // One starting vector finds only one copy of a repeated eigenvalue, so the result is
        // confirmed from a second one.
        let needs_check = search.is_hermitian && count > 1 && size < n;
        let is_found = !converged.contains(&false)
            && (to_confirm.is_none() || is_within(ranking[count], CHECK_TOLERANCE));
        let is_same = |(a, b): (&Complex64, &Complex64)| {
            (a.norm() - b.norm()).abs() <= noise.max(1e-9 * a.norm())
        };
        let is_confirmed =
            to_confirm.as_ref().is_some_and(|earlier| earlier.iter().zip(&values).all(is_same));
        if (is_found && (is_confirmed || !needs_check))
            || restarts >= search.max_restarts
            || size == n
        {
            let weights = DMatrix::from_fn(size, count, |i, j| ritz.vectors[(i, ranking[j])]);
            return Ok((Eigen { values, vectors: krylov.combined(&weights)? }, converged));
        }
        built = krylov.restart(
            &ritz,
            &ranking[..if is_found { count } else { count + (size - count) / 2 }],
        )?;
        if is_found {
            (0..built).for_each(|col| krylov.h[(built, col)] = T::zero());
            krylov.append_random(built)?;
            to_confirm = Some(values);
        }
    }
}

impl<T: Scalar> Krylov<'_, T> {
    fn column(&self, k: usize) -> &[T] {
        &self.v.as_slice()[k * self.search.order..][..self.search.order]
    }

    /// Orthogonalises `w` against the basis by classical Gram-Schmidt, and stores it as column `k`.
    /// Returns its coefficients and the norm of the remainder, which is 0 if `w` is numerically
    /// dependent.
    fn orthogonalize(&mut self, k: usize, mut w: DMatrix<T>) -> Result<(Vec<T>, f64)> {
        let mut parts = vec![T::zero(); k];
        let mut length = f64::INFINITY;
        if !linalg::all_finite(&w) {
            bail!("eigs: the matrix gave Inf or NaN");
        }
        for pass in 0..4 {
            let weighted = self.search.weight.map(|weight| weight(&w, false)).transpose()?;
            let weighted = weighted.as_ref().map(DMatrix::as_slice);
            let now = weighted.map_or_else(
                || linalg::euclidean_norm(w.as_slice()),
                |y| dot(w.as_slice(), y).real().sqrt(),
            );
            // Reorthogonalisation is needed only after a pass that removed much of the vector (the
            // DGKS criterion).
            if pass > 0 && now > 0.7 * length {
                let column = &mut self.v.as_mut_slice()[k * w.len()..];
                column.iter_mut().zip(w.as_slice()).for_each(|(to, x)| *to = x.unscale(now));
                return Ok((parts, now));
            }
            length = now;
            let along: Vec<T> =
                (0..k).map(|i| dot(self.column(i), weighted.unwrap_or(w.as_slice()))).collect();
            along.iter().enumerate().for_each(|(i, &x)| add(w.as_mut_slice(), -x, self.column(i)));
            add(&mut parts, T::one(), &along);
        }
        Ok((parts, 0.0))
    }

    fn append_random(&mut self, k: usize) -> Result<()> {
        let n = self.search.order;
        self.draws += 1;
        self.orthogonalize(
            k,
            DMatrix::from_fn(n, 1, |i, _| T::from_real(scattered(self.draws * n + i) - 1.0)),
        )
        .map(drop)
    }

    fn expand(&mut self, built: usize) -> Result<()> {
        for k in built..self.size {
            check_interrupt()?;
            let w = (self.search.apply)(
                &DMatrix::from_column_slice(self.search.order, 1, self.column(k)),
                false,
            )?;
            let (parts, rest) = self.orthogonalize(k + 1, w)?;
            parts.into_iter().enumerate().for_each(|(i, x)| self.h[(i, k)] = x);
            if k + 1 < self.search.order {
                self.h[(k + 1, k)] = T::from_real(rest);
                if rest == 0.0 {
                    self.append_random(k + 1)?;
                }
            }
        }
        Ok(())
    }

    /// The Rayleigh quotient matrix, which is the operator projected onto the basis.
    fn projection(&self) -> DMatrix<T> {
        DMatrix::from_fn(self.size, self.size, |i, j| match self.search.is_hermitian {
            true if i == j => T::from_real(self.h[(i, i)].real()),
            true if i < j => self.h[(j, i)].conjugate(),
            _ => self.h[(i, j)],
        })
    }

    /// The thick restart: truncates the basis to the span of the `kept` Ritz vectors. Returns its
    /// new size.
    fn restart(&mut self, ritz: &Eigen, kept: &[usize]) -> Result<usize> {
        let size = self.size;
        let n = self.search.order;
        let projection = self.projection();
        let q = match self.search.is_hermitian {
            true => DMatrix::from_fn(size, kept.len(), |i, j| {
                T::from_complex(ritz.vectors[(i, kept[j])])
            }),
            false => invariant_subspace(&projection, self.search.wanted, kept.len())?,
        };
        let built = q.ncols();
        let coupling = self.h[(size, size - 1)];
        let block = product(&q, Form::Adjoint, &multiply(&projection, &q)?, Form::Plain)?;
        self.h = DMatrix::from_fn(size + 1, size, |i, j| match j < built {
            true if i < built => block[(i, j)],
            true if i == built => coupling * q[(size - 1, j)],
            _ => T::zero(),
        });
        let vectors = self.times(built, &|i, j| q[(i, j)])?;
        self.v.as_mut_slice()[..built * n].copy_from_slice(vectors.as_slice());
        self.v.as_mut_slice().copy_within(size * n.., built * n);
        Ok(built)
    }

    fn times(&self, cols: usize, weight: &dyn Fn(usize, usize) -> T) -> Result<DMatrix<T>> {
        multiply(
            &self.v,
            &DMatrix::from_fn(self.size + 1, cols, |i, j| {
                if i < self.size { weight(i, j) } else { T::zero() }
            }),
        )
    }

    fn combined(&self, weights: &DMatrix<Complex64>) -> Result<DMatrix<Complex64>> {
        let mut vectors = linalg::to_complex(
            &self.times(weights.ncols(), &|i, j| T::from_complex(weights[(i, j)]))?,
        );
        if !T::COMPLEX && weights.iter().any(|z| z.im != 0.0) {
            let heights = self.times(weights.ncols(), &|i, j| T::from_real(weights[(i, j)].im))?;
            vectors.iter_mut().zip(heights.iter()).for_each(|(z, x)| z.im = x.real());
        }
        Ok(vectors)
    }
}

/// An orthonormal basis of the invariant subspace of the `count` most wanted eigenvalues. It grows
/// if necessary to keep a conjugate pair together.
fn invariant_subspace<T: Scalar>(
    a: &DMatrix<T>,
    wanted: Wanted,
    count: usize,
) -> Result<DMatrix<T>> {
    let mut schur = if T::COMPLEX {
        let Similar { basis, form } = linalg::complex_schur(&linalg::to_complex(a))?;
        Similar { basis: basis.map(T::from_complex), form: form.map(T::from_complex) }
    } else {
        let Similar { basis, form } = linalg::real_schur(&a.map(|x| x.real()))?;
        Similar { basis: basis.map(T::from_real), form: form.map(T::from_real) }
    };
    let mut selected = vec![false; a.nrows()];
    wanted.ranking(&schur.eigenvalues(), !T::COMPLEX)[..count]
        .iter()
        .for_each(|&k| selected[k] = true);
    for k in (1..a.nrows()).filter(|&k| !schur.form[(k, k - 1)].is_zero()) {
        let either = selected[k - 1] || selected[k];
        selected[k - 1..=k].fill(either);
    }
    linalg::reorder_schur(&mut schur, &selected)?;
    let count = selected.iter().filter(|&&flag| flag).count().min(a.nrows() - 1);
    Ok(DMatrix::from_fn(a.nrows(), count, |i, j| schur.basis[(i, j)]))
}
