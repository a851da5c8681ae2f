//! Krylov methods for `A * x = b`, on closures. Vectors are matrices of one column.

use nalgebra::DMatrix;

use super::Scalar;
use crate::error::Result;
use crate::limits::{check_interrupt, try_reserve};
use crate::numeric::linalg::{all_finite, dot, euclidean_norm, givens};

/// A linear operator. It multiplies a column by the matrix or, if the flag is true, by its adjoint.
pub type Operator<'a, T> = &'a dyn Fn(&DMatrix<T>, bool) -> Result<DMatrix<T>>;

/// How an iteration ended. The numbers are the flags that scripts see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Converged = 0,
    OutOfIterations = 1,
    SingularPreconditioner = 2,
    Stagnated = 3,
    BrokeDown = 4,
}

pub struct Iteration<'a, T> {
    pub a: Operator<'a, T>,
    /// Applies the inverse of the preconditioner. A singular one gives elements that are not
    /// finite.
    pub precondition: Operator<'a, T>,
    pub b: &'a DMatrix<T>,
    pub tolerance: f64,
    pub max_iterations: usize,
}

pub struct Outcome<T> {
    /// The iterate with the least residual.
    pub x: DMatrix<T>,
    /// The index in `residuals` of that iterate.
    pub step: usize,
    pub status: Status,
    /// The norm of the residual at the start and after each step.
    pub residuals: Vec<f64>,
    /// The norm of the right-hand side, by which relative residuals are divided.
    pub scale: f64,
    /// For conjugate gradients, `r' * z` and `p' * A * p` at each iteration, which define the
    /// Lanczos tridiagonal matrix.
    pub products: Vec<(f64, f64)>,
    goal: f64,
}

pub(super) fn add<T: Scalar>(y: &mut [T], factor: T, x: &[T]) {
    y.iter_mut().zip(x).for_each(|(y, &x)| *y += x * factor);
}

fn sum<T: Scalar>(mut y: DMatrix<T>, factor: T, x: &DMatrix<T>) -> DMatrix<T> {
    add(y.as_mut_slice(), factor, x.as_slice());
    y
}

fn inner<T: Scalar>(x: &DMatrix<T>, y: &DMatrix<T>) -> T {
    dot(x.as_slice(), y.as_slice())
}

fn norm<T: Scalar>(x: &DMatrix<T>) -> f64 {
    euclidean_norm(x.as_slice())
}

fn divided<T: Scalar>(mut x: DMatrix<T>, divisor: f64) -> DMatrix<T> {
    x.as_mut_slice().iter_mut().for_each(|x| *x = x.unscale(divisor));
    x
}

/// An iterate with its residual.
#[derive(Clone)]
struct Iterate<T: Scalar> {
    x: DMatrix<T>,
    r: DMatrix<T>,
    has_stagnated: bool,
}

impl<T: Scalar> Iterate<T> {
    /// Takes a step of `length` along `direction`, and updates the residual with
    /// `image = A * direction`.
    fn advance(&mut self, length: T, direction: &DMatrix<T>, image: &DMatrix<T>) {
        add(self.x.as_mut_slice(), length, direction.as_slice());
        add(self.r.as_mut_slice(), -length, image.as_slice());
        self.has_stagnated = length.modulus() * norm(direction) <= f64::EPSILON * norm(&self.x);
    }
}

/// Zhou and Walker's quasi-minimal residual smoothing, which turns the iterates of BiCG into those
/// of QMR, and those of CGS into those of TFQMR.
struct Smoothing<T: Scalar> {
    mean: Iterate<T>,
    quasi_residual: f64,
}

impl<T: Scalar> Smoothing<T> {
    fn new(start: &Iterate<T>) -> Self {
        Self { mean: start.clone(), quasi_residual: norm(&start.r) }
    }

    fn include(&mut self, point: &Iterate<T>) -> &Iterate<T> {
        let size = norm(&point.r);
        let share = self.quasi_residual / self.quasi_residual.hypot(size);
        self.quasi_residual = share * size;
        let direction = sum(point.x.clone(), -T::one(), &self.mean.x);
        let image = sum(self.mean.r.clone(), -T::one(), &point.r);
        self.mean.advance(T::from_real(share * share), &direction, &image);
        self.mean.has_stagnated = point.has_stagnated;
        &self.mean
    }
}

impl<T: Scalar> Outcome<T> {
    fn is_running(&self) -> bool {
        self.status == Status::OutOfIterations
    }

    /// Stops with `status` if the condition `holds`. Returns whether the iteration is over.
    fn stop_if(&mut self, holds: bool, status: Status) -> bool {
        if holds && self.is_running() {
            self.status = status;
        }
        !self.is_running()
    }

    /// Records an iterate and tests it for convergence, breakdown and stagnation. Returns whether
    /// the iteration is over.
    fn record(&mut self, point: &Iterate<T>) -> Result<bool> {
        check_interrupt()?;
        try_reserve(&mut self.residuals, 1)?;
        let size = norm(&point.r);
        if size <= self.residuals[self.step] {
            self.step = self.residuals.len();
            self.x.as_mut_slice().copy_from_slice(point.x.as_slice());
        }
        self.residuals.push(size);
        Ok(self.stop_if(size <= self.goal, Status::Converged)
            || self.stop_if(!size.is_finite(), Status::BrokeDown)
            || self.stop_if(point.has_stagnated, Status::Stagnated))
    }

    fn rejects(&mut self, preconditioned: &DMatrix<T>) -> bool {
        self.stop_if(!all_finite(preconditioned), Status::SingularPreconditioner)
    }

    fn cannot_divide_by(&mut self, divisor: T) -> bool {
        self.stop_if(divisor.is_zero() || !divisor.is_finite(), Status::BrokeDown)
    }
}

impl<T: Scalar> Iteration<'_, T> {
    fn residual(&self, x: &DMatrix<T>) -> Result<DMatrix<T>> {
        Ok(sum(self.b.clone(), -T::one(), &(self.a)(x, false)?))
    }

    fn start(&self, mut x: DMatrix<T>) -> Result<(Outcome<T>, Iterate<T>)> {
        let scale = norm(self.b);
        if scale == 0.0 {
            x.fill(T::zero());
        }
        let r = self.residual(&x)?;
        let goal = self.tolerance * scale;
        let residuals = vec![norm(&r)];
        let status = Status::OutOfIterations;
        let mut run =
            Outcome { x: x.clone(), step: 0, status, residuals, scale, products: Vec::new(), goal };
        run.stop_if(norm(&r) <= goal, Status::Converged);
        run.stop_if(!all_finite(&r), Status::BrokeDown);
        Ok((run, Iterate { x, r, has_stagnated: false }))
    }

    /// The number of iterations that may be made.
    fn budget(&self, run: &Outcome<T>) -> usize {
        if run.is_running() { self.max_iterations } else { 0 }
    }

    /// Preconditioned conjugate gradients, for a Hermitian positive definite matrix and
    /// preconditioner.
    pub fn conjugate_gradients(&self, x: DMatrix<T>) -> Result<Outcome<T>> {
        let (mut run, mut point) = self.start(x)?;
        let mut last = None;
        let is_positive =
            |x: T| x.real() > 0.0 && x.imaginary().abs() <= self.tolerance.max(1e-8) * x.real();
        for _ in 0..self.budget(&run) {
            let z = (self.precondition)(&point.r, false)?;
            let rho = inner(&point.r, &z);
            if run.rejects(&z) {
                break;
            }
            let p = if let Some((p, before)) = &last { sum(z, rho.over(*before), p) } else { z };
            let image = (self.a)(&p, false)?;
            let curvature = inner(&p, &image);
            if run.stop_if(!is_positive(rho) || !is_positive(curvature), Status::BrokeDown) {
                break;
            }
            run.products.push((rho.real(), curvature.real()));
            point.advance(rho.over(curvature), &p, &image);
            last = Some((p, rho));
            if run.record(&point)? {
                break;
            }
        }
        Ok(run)
    }

    /// Conjugate residuals, for a Hermitian matrix that may be indefinite. The preconditioner must
    /// be positive definite.
    pub fn conjugate_residuals(&self, x: DMatrix<T>) -> Result<Outcome<T>> {
        let (mut run, mut point) = self.start(x)?;
        // The last two directions, each with its image and that image preconditioned. The next is
        // made from the last, and not from the residual, which stalls on an indefinite matrix.
        let mut recent: Vec<[DMatrix<T>; 3]> = Vec::new();
        for _ in 0..self.budget(&run) {
            let mut p = match recent.last() {
                Some([_, _, preconditioned]) => preconditioned.clone(),
                None => (self.precondition)(&point.r, false)?,
            };
            let mut image = (self.a)(&p, false)?;
            for [earlier, its_image, preconditioned] in &recent {
                let share = -inner(preconditioned, &image);
                p = sum(p, share, earlier);
                image = sum(image, share, its_image);
            }
            let z = (self.precondition)(&image, false)?;
            let size = inner(&z, &image).real().sqrt();
            if run.rejects(&z) || run.cannot_divide_by(T::from_real(size)) {
                break;
            }
            let [p, image, z] = [p, image, z].map(|vector| divided(vector, size));
            point.advance(inner(&z, &point.r), &p, &image);
            point.has_stagnated = false;
            if recent.len() == 2 {
                recent.remove(0);
            }
            recent.push([p, image, z]);
            if run.record(&point)? {
                break;
            }
        }
        Ok(run)
    }

    /// BiCG, or QMR if `is_smoothed` is set.
    pub fn bicg(&self, x: DMatrix<T>, is_smoothed: bool) -> Result<Outcome<T>> {
        let (mut run, mut point) = self.start(x)?;
        let mut last = None;
        let mut shadow = point.r.clone();
        let mut smoothing = Smoothing::new(&point);
        for _ in 0..self.budget(&run) {
            let z = (self.precondition)(&point.r, false)?;
            let w = (self.precondition)(&shadow, true)?;
            let rho = inner(&shadow, &z);
            if run.rejects(&z) || run.cannot_divide_by(rho) {
                break;
            }
            let (p, q) = match &last {
                Some((p, q, before)) => {
                    (sum(z, rho.over(*before), p), sum(w, rho.over(*before).conjugate(), q))
                }
                None => (z, w),
            };
            let image = (self.a)(&p, false)?;
            let curvature = inner(&q, &image);
            if run.cannot_divide_by(curvature) {
                break;
            }
            point.advance(rho.over(curvature), &p, &image);
            shadow = sum(shadow, -rho.over(curvature).conjugate(), &(self.a)(&q, true)?);
            last = Some((p, q, rho));
            if run.record(if is_smoothed { smoothing.include(&point) } else { &point })? {
                break;
            }
        }
        Ok(run)
    }

    /// CGS, or TFQMR if `is_smoothed` is set. TFQMR records two half steps in each iteration.
    pub fn cgs(&self, x: DMatrix<T>, is_smoothed: bool) -> Result<Outcome<T>> {
        let (mut run, mut point) = self.start(x)?;
        let mut last = None::<(DMatrix<T>, DMatrix<T>, T)>;
        let shadow = point.r.clone();
        let mut smoothing = Smoothing::new(&point);
        for _ in 0..self.budget(&run) {
            let rho = inner(&shadow, &point.r);
            let mut u = point.r.clone();
            let mut p = point.r.clone();
            if let Some((old_p, q, before)) = last {
                let beta = rho.over(before);
                u = sum(u, beta, &q);
                p = sum(u.clone(), beta, &sum(q, beta, &old_p));
            }
            let direction = (self.precondition)(&p, false)?;
            let image = (self.a)(&direction, false)?;
            let curvature = inner(&shadow, &image);
            if run.rejects(&direction)
                || run.cannot_divide_by(rho)
                || run.cannot_divide_by(curvature)
            {
                break;
            }
            let alpha = rho.over(curvature);
            let q = sum(u.clone(), -alpha, &image);
            for part in if is_smoothed { vec![u, q.clone()] } else { vec![sum(u, T::one(), &q)] } {
                let direction = (self.precondition)(&part, false)?;
                point.advance(alpha, &direction, &(self.a)(&direction, false)?);
                if run.record(if is_smoothed { smoothing.include(&point) } else { &point })? {
                    return Ok(run);
                }
            }
            last = Some((p, q, rho));
        }
        Ok(run)
    }

    /// BiCGSTAB, which records two half steps in each iteration.
    pub fn bicgstab(&self, x: DMatrix<T>) -> Result<Outcome<T>> {
        let (mut run, mut point) = self.start(x)?;
        let shadow = point.r.clone();
        let mut p = point.r.clone();
        let mut rho = inner(&point.r, &point.r);
        for _ in 0..self.budget(&run) {
            let direction = (self.precondition)(&p, false)?;
            let v = (self.a)(&direction, false)?;
            let curvature = inner(&shadow, &v);
            if run.rejects(&direction)
                || run.cannot_divide_by(rho)
                || run.cannot_divide_by(curvature)
            {
                break;
            }
            point.advance(rho.over(curvature), &direction, &v);
            if run.record(&point)? {
                break;
            }
            let direction = (self.precondition)(&point.r, false)?;
            let image = (self.a)(&direction, false)?;
            let omega = inner(&image, &point.r).over(inner(&image, &image));
            if run.cannot_divide_by(omega) {
                break;
            }
            point.advance(omega, &direction, &image);
            if run.record(&point)? {
                break;
            }
            rho = inner(&shadow, &point.r);
            p = sum(point.r.clone(), rho.over(curvature).over(omega), &sum(p, -omega, &v));
        }
        Ok(run)
    }

    /// GMRES, restarted every `restart` iterations. The residuals are those of the
    /// left-preconditioned system.
    pub fn gmres(&self, x: DMatrix<T>, restart: usize) -> Result<Outcome<T>> {
        let (mut run, point) = self.start(x)?;
        if run.scale == 0.0 || run.status == Status::BrokeDown {
            return Ok(run);
        }
        let b = (self.precondition)(self.b, false)?;
        let mut r = (self.precondition)(&point.r, false)?;
        if run.rejects(&b) {
            return Ok(run);
        }
        (run.scale, run.goal, run.residuals[0]) = (norm(&b), self.tolerance * norm(&b), norm(&r));
        while !run.stop_if(norm(&r) <= run.goal, Status::Converged)
            && run.step < self.max_iterations
        {
            let size = norm(&r);
            let steps = restart.min(self.max_iterations - run.step);
            let correction = self.cycle(r, steps, &mut run)?;
            if run.stop_if(!all_finite(&correction), Status::BrokeDown) {
                break;
            }
            add(run.x.as_mut_slice(), T::one(), correction.as_slice());
            r = (self.precondition)(&self.residual(&run.x)?, false)?;
            run.step = run.residuals.len() - 1;
            run.residuals[run.step] = norm(&r);
            let has_stagnated =
                norm(&correction) <= f64::EPSILON * norm(&run.x) || norm(&r) >= size;
            run.stop_if(has_stagnated && norm(&r) > run.goal, Status::Stagnated);
        }
        Ok(run)
    }

    /// One GMRES cycle: the correction that minimises the residual `r` over at most `steps` Arnoldi
    /// steps.
    fn cycle(&self, r: DMatrix<T>, steps: usize, run: &mut Outcome<T>) -> Result<DMatrix<T>> {
        let n = r.nrows();
        let size = norm(&r);
        let mut basis = vec![divided(r, size)];
        let mut sides = vec![T::from_real(size)];
        let mut triangle = Vec::<Vec<T>>::new();
        let mut rotations = Vec::<(f64, T)>::new();
        for k in 0..steps {
            check_interrupt()?;
            let mut w = (self.precondition)(&(self.a)(&basis[k], false)?, false)?;
            let mut column = Vec::new();
            for v in &basis {
                let along = inner(v, &w);
                add(w.as_mut_slice(), -along, v.as_slice());
                column.push(along);
            }
            for (i, &(c, s)) in rotations.iter().enumerate() {
                let x = column[i];
                let y = column[i + 1];
                (column[i], column[i + 1]) = (x.scale(c) + s * y, y.scale(c) - s.conjugate() * x);
            }
            let rest = norm(&w);
            let (c, s, diagonal) = givens(column[k], T::from_real(rest));
            if diagonal.is_zero() {
                break;
            }
            column[k] = diagonal;
            triangle.push(column);
            rotations.push((c, s));
            sides.push(-s.conjugate() * sides[k]);
            sides[k] = sides[k].scale(c);
            run.residuals.push(sides[k + 1].modulus());
            if sides[k + 1].modulus() <= run.goal || !rest.is_normal() {
                break;
            }
            basis.push(divided(w, rest));
        }
        let mut correction = DMatrix::zeros(n, 1);
        for (k, column) in triangle.iter().enumerate().rev() {
            let weight = sides[k].over(column[k]);
            add(&mut sides[..k], -weight, column);
            add(correction.as_mut_slice(), weight, basis[k].as_slice());
        }
        Ok(correction)
    }
}
