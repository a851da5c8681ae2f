//! Operands of the iterative methods: a matrix or a function as a closure, and a matrix's norms.

use std::cell::Cell;

use nalgebra::DMatrix;

use crate::builtins::callback::Caller;
use crate::builtins::support::{Number, with_field};
use crate::numeric::linalg::{Form, product};
use crate::numeric::sparse::{Csc, Factored, adjoint_times_dense, times_dense};
use crate::ops;
use crate::runtime::prelude::*;

pub type Applied<'a, T> = Box<dyn Fn(&DMatrix<T>, bool) -> Result<DMatrix<T>> + 'a>;

pub fn is_function(x: &Value) -> bool {
    matches!(x, Value::Function(_) | Value::Char(..))
}

/// `x` to `a * x`.
pub fn multiplying<T: Number>(a: &Value) -> Result<Applied<'_, T>> {
    if ops::sparse::is_compact(a) {
        let a = a.to_sparse::<T>()?;
        return Ok(Box::new(
            move |x, adjoint| if adjoint { adjoint_times_dense(&a, x) } else { times_dense(&a, x) },
        ));
    }
    let a = a.to_array::<T>()?;
    Ok(Box::new(move |x, adjoint| {
        product(a.matrix(), if adjoint { Form::Adjoint } else { Form::Plain }, x, Form::Plain)
    }))
}

/// `x` to `a \ x`, from one factorisation. It is `None` for a square matrix that is singular.
pub fn dividing<'a, T: Number>(a: Csc<'a, T>) -> Result<Option<Applied<'a, T>>> {
    let Some(factored) = Factored::new(a)? else { return Ok(None) };
    Ok(factored.ill_conditioned()?.is_none().then(|| -> Applied<T> {
        Box::new(move |x, adjoint| {
            let mut x = x.clone();
            factored.solve(x.as_mut_slice(), adjoint).map(|()| x)
        })
    }))
}

/// How a script's functions are called.
pub struct Functions<'a, 'b, 'c> {
    pub caller: &'a Caller<'b, 'c>,
    /// What is passed after the vector.
    pub extra: &'a [Value],
    /// Whether `"notransp"` or `"transp"` goes between the two.
    pub names_form: bool,
    /// Set, with an error, when real work meets a complex result. The work is then done again.
    pub met_complex: Cell<bool>,
}

impl Functions<'_, '_, '_> {
    pub fn calling<T: Number>(&self, function: &Value) -> Result<Applied<'_, T>> {
        let handle = self.caller.handle(function)?;
        Ok(Box::new(move |x, adjoint| {
            let mut args = vec![Value::from(x.clone())];
            args.extend(
                self.names_form.then(|| if adjoint { "transp" } else { "notransp" }.into()),
            );
            args.extend_from_slice(self.extra);
            let y = self.caller.call(&handle, &args)?;
            self.met_complex.set(y.is_complex() && !T::COMPLEX);
            if y.numel() != x.len() || self.met_complex.get() {
                bail!(
                    "{}: the function must return a vector of {} elements",
                    self.caller.name,
                    x.len()
                );
            }
            Ok(DMatrix::from_column_slice(x.len(), 1, &y.to_array::<T>()?))
        }))
    }

    /// Runs `work` on reals if it may be real, and on complex numbers where that turns out to be
    /// needed.
    pub fn real_or_complex<R>(
        &self,
        is_complex: bool,
        work: &dyn Fn(bool) -> Result<R>,
    ) -> Result<R> {
        let result = work(is_complex);
        if self.met_complex.take() { work(true) } else { result }
    }
}

fn largest(sizes: Vec<f64>) -> f64 {
    sizes.into_iter().fold(0.0, |most, x| if x > most || x.is_nan() { x } else { most })
}

pub fn one_norm(x: &Value) -> Result<f64> {
    with_field!([x], T => x.to_sparse::<T>()?.column_sizes().map(largest))
}

pub fn infinity_norm(x: &Value) -> Result<f64> {
    with_field!([x], T => x.to_sparse::<T>()?.row_sizes().map(largest))
}
